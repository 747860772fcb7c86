/** The pages that list the kernels, the lessons and the puzzles. */

import { FilePlus, Trash2 } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { puzzles } from "../puzzles";
import { OpenButton } from "../shell/Opening";
import { complain, tell } from "../state/notices";
import { adopt } from "../state/route";
import { solved } from "../state/verdict";
import { Button } from "../ui/Button";
import { ToneIcon, Words } from "../ui/messages";
import { blankProject, examples } from "../work/examples";
import { introduction, lessons } from "../work/lessons";
import * as storage from "../work/storage";
import { Markdown } from "./Markdown";

interface TileProps {
  address: string;
  title: string;
  number?: number;
  summary: string;
  children?: ComponentChildren;
}

function Tile({ address, title, number, summary, children }: TileProps): JSX.Element {
  return (
    <li class="tile">
      {number && <span class="number">{number}</span>}
      <div>
        <a href={`#/${address}`}>{title}</a>
        <p>
          <Words text={summary} />
        </p>
      </div>
      {children}
    </li>
  );
}

const firstSentence = (text: string): string => /^[^]*?[.:](?=\s|$)/.exec(text.trim().replaceAll("**", ""))?.[0] ?? "";

export function Kernels(): JSX.Element {
  const [own, setOwn] = useState(() => storage.list("own/"));
  const refresh = (): void => setOwn(storage.list("own/"));
  const remove = async (key: string): Promise<void> => {
    const project = await storage.load(key);
    await storage.forget(key);
    refresh();
    if (project) tell(`“${project.title}” is deleted.`, () => void storage.save(key, project).then(refresh, complain));
  };
  return (
    <main class="list">
      <h1>Kernels</h1>
      <p class="lead">
        Write OpenCL C, or open a SPIR-V kernel or Vulkan compute shader. It is compiled and run in this page, and saved
        in this browser.
      </p>
      <div class="actions">
        <Button label="New kernel" icon={FilePlus} look="primary" onClick={() => void adopt(blankProject())} />
        <OpenButton shows="label" />
      </div>
      {own.length > 0 && <h2>Yours</h2>}
      <ul class="tiles">
        {own.map(({ key, title, time }) => (
          <Tile
            key={key}
            address={key}
            title={title || "Untitled"}
            summary={`Changed ${new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`}
          >
            <Button
              label={`Delete ${title}`}
              icon={Trash2}
              shows="icon"
              look="quiet"
              onClick={() => void remove(key).catch(complain)}
            />
          </Tile>
        ))}
      </ul>
      <h2>Examples</h2>
      <ul class="tiles">
        {examples.map(({ id, title, summary }) => (
          <Tile key={id} address={`example/${id}`} title={title} summary={summary}>
            {storage.isSaved(`example/${id}`) && <span class="chip">Edited</span>}
          </Tile>
        ))}
      </ul>
    </main>
  );
}

export function Lessons(): JSX.Element {
  return (
    <main class="list">
      <h1>Lessons</h1>
      <p class="lead">What goes wrong in kernels. Each lesson has a flawed one, what the tools show, and the cure.</p>
      <ol class="tiles">
        {lessons.map(({ id, title, text }, index) => (
          <Tile key={id} address={`lesson/${id}`} number={index + 1} title={title} summary={firstSentence(text)} />
        ))}
      </ol>
      <h2>The words</h2>
      <Markdown text={introduction} />
    </main>
  );
}

export function Puzzles(): JSX.Element {
  const done = puzzles.filter(({ id }) => solved.value.has(id)).length;
  return (
    <main class="list">
      <h1>Puzzles</h1>
      <p class="lead">
        Each is judged on fresh random inputs and by the checker, so neither a table of answers nor a lucky race passes.
      </p>
      <label class="tally">
        <progress max={puzzles.length} value={done} />
        {`${done} of ${puzzles.length} solved`}
      </label>
      <ol class="tiles">
        {puzzles.map(({ id, title, goals }, index) => (
          <Tile key={id} address={`puzzle/${id}`} number={index + 1} title={title} summary={goals[0] ?? ""}>
            {solved.value.has(id) ? (
              <span class="chip good">
                <ToneIcon tone="good" /> Solved
              </span>
            ) : (
              storage.isSaved(`puzzle/${id}`) && <span class="chip">Begun</span>
            )}
          </Tile>
        ))}
      </ol>
    </main>
  );
}
