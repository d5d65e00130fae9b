import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["site/sweep2d"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["site/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["tools/**", "tests/**"], languageOptions: { globals: globals.node } },
];
