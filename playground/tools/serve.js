import { serve } from "./server.js";

try {
  const { url } = await serve(Number(process.env.PORT ?? 8020));
  console.log(`The playground is at ${url}`);
} catch (error) {
  console.error(`Cannot serve the playground: ${error instanceof Error ? error.message : error}\nPORT sets the port.`);
  process.exit(1);
}
