// It is run from `bindings`, for the package and the site.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["*/dist", "*/generated"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { files: ["**/*.ts"], rules: { "@typescript-eslint/explicit-function-return-type": "error" } },
  { files: ["*/tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
