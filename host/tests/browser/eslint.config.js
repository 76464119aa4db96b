// For the viewer and its tests. Run from `host/`, to which the patterns are relative.

import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    // A test's callbacks run in the page, so tests see the browser's globals too.
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "max-len": ["error", { code: 120 }],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Text must stay text: build elements with `el`." })),
      ],
      "prefer-const": "error",
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
