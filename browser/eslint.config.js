// `make lint` runs this from the repository's root, so that it reaches the templates' scripts too.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["autograder/built/"] },
  js.configs.recommended,
  {
    // The same edition as build.js's target, since the templates' scripts are served as they are.
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-throw-literal": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["browser/*.js"], languageOptions: { globals: globals.node } },
  { files: ["browser/*/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["autograder/**/*.js"],
    languageOptions: { globals: globals.browser, sourceType: "script" },
  },
];
