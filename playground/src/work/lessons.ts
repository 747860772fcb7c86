/** The lessons, cut from the tutorial, with the files that it uses. */

import tutorial from "../../../docs/tutorial.md?raw";
import { type Project, stem } from "./project";

export interface Lesson {
  /** What the names of its files start with. */
  id: string;
  title: string;
  /** In Markdown. */
  text: string;
}

const FILES = import.meta.glob<string>("../../../examples/tutorial/*.{cl,toml}", {
  query: "?raw",
  import: "default",
  eager: true,
});

const [opening = "", ...sections] = tutorial.replaceAll("\r\n", "\n").split(/^## /m);

/** What the tutorial says before its first lesson, once it has said how to install the command. */
export const introduction = opening.split("```").at(-1) ?? "";

/** The tutorial shows a picture of the command's profile, and says how to make it. Here the profile is at hand. */
function withoutPictures(text: string): string {
  return text.replace(/ To see it, [^]*?\n!\[.*\)\n/, "\n").replace(/^!\[.*\)$/gm, "");
}

export const lessons: readonly Lesson[] = sections.flatMap((section) => {
  const [, title, text = ""] = /^\d+\. (.*)\n([^]*)/.exec(section) ?? [];
  const job = /^\$ spirloom \w+ (\S+\.toml)/m.exec(text)?.[1];
  return title && job ? [{ id: stem(job), title, text: withoutPictures(text) }] : [];
});

export function lessonProject({ id, title }: Lesson): Project {
  const files = Object.entries(FILES).map(([path, text]) => [path.replace(/^.*\//, ""), text] as const);
  return { title, job: `${id}.toml`, files: new Map(files.filter(([name]) => name.split(/[-.]/)[0] === id)) };
}
