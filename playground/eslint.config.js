import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig({ ignores: ["dist"] }, js.configs.recommended, ts.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    // The type checker sees to this one.
    "no-undef": "off",
    "@typescript-eslint/explicit-module-boundary-types": "error",
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    // It wants `!` in place of `as`, and another rule forbids that.
    "@typescript-eslint/non-nullable-type-assertion-style": "off",
    "no-restricted-syntax": [
      "error",
      {
        selector: ":matches(Identifier, JSXIdentifier)[name=/^(inner|outer|insertAdjacent|dangerouslySetInner)HTML$/]",
        message: "Source, names and printed text must stay text.",
      },
    ],
  },
});
