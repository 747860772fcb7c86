/** Draws the Markdown of lessons and puzzles as elements, never as HTML text. */

import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChild, JSX } from "preact";
import { useMemo } from "preact/hooks";

import { Code } from "./Code";
import { Transcript } from "./Transcript";

function draw(tokens: readonly Token[] | undefined): ComponentChild[] {
  return (tokens as MarkedToken[] | undefined)?.map(element) ?? [];
}

/** The tutorial's excerpts keep the indentation of their files, for which there is no room here. */
function dedented(code: string): string {
  const indent = Math.min(...[...code.matchAll(/^ *(?=\S)/gm)].map(([spaces]) => spaces.length), code.length);
  return code.replace(new RegExp(`^ {${indent}}`, "gm"), "");
}

function element(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "paragraph":
      return <p>{draw(token.tokens)}</p>;
    case "heading":
      return <h3>{draw(token.tokens)}</h3>;
    case "strong":
      return <strong>{draw(token.tokens)}</strong>;
    case "em":
      return <em>{draw(token.tokens)}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      if (token.lang === "console") return <Transcript text={token.text} />;
      return (
        <pre tabIndex={0}>
          {token.lang === "text" ? <code>{token.text}</code> : <Code text={dedented(token.text)} />}
        </pre>
      );
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{draw(item.tokens)}</li>);
      return token.ordered ? <ol>{items}</ol> : <ul>{items}</ul>;
    }
    // The pages that a lesson links to are not part of the site.
    case "link":
      return draw(token.tokens);
    case "text":
      return token.tokens ? draw(token.tokens) : token.text;
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}

export function Markdown({ text }: { text: string }): JSX.Element {
  return useMemo(() => <div class="prose">{draw(Lexer.lex(text))}</div>, [text]);
}
