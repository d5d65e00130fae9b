import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", { code: 120, ignoreComments: true }] } },
  { files: ["site/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["tools/**", "tests/**"], languageOptions: { globals: globals.node } },
];
