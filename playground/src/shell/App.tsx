import { Moon, Sun } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import logo from "../../logo.svg";
import { Kernels, Lessons, Puzzles } from "../guide/lists";
import { lastKernel, LISTS, page } from "../state/route";
import { isDark, toggleTheme } from "../state/theme";
import { origin, project } from "../state/workspace";
import { Button } from "../ui/Button";
import { capitalised } from "../ui/words";
import { Notices } from "./Notices";
import { Workspace } from "./Workspace";

const PAGES = { kernels: Kernels, lessons: Lessons, puzzles: Puzzles, workspace: Workspace } as const;

export function App(): JSX.Element {
  const shown = page.value;
  const { lesson, puzzle } = origin.value;
  const section = shown === "workspace" ? (puzzle ? "puzzles" : lesson ? "lessons" : "editor") : shown;
  const Page = shown && PAGES[shown];
  const title = shown === "workspace" ? project.value.title : capitalised(shown ?? "");
  useEffect(() => {
    document.title = [title, "Spirloom playground"].filter(Boolean).join(" · ");
  }, [title]);
  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src={logo} alt="" width="26" height="26" />
          <span>
            <strong>Spirloom</strong> playground
          </span>
        </span>
        <nav aria-label="Sections">
          {(["editor", ...LISTS] as const).map((name) => (
            <a
              key={name}
              href={`#/${name === "editor" ? lastKernel() : name}`}
              aria-current={name === section && "page"}
            >
              {capitalised(name)}
            </a>
          ))}
        </nav>
        <Button
          label={isDark.value ? "Use the light theme" : "Use the dark theme"}
          icon={isDark.value ? Sun : Moon}
          shows="icon"
          look="quiet"
          onClick={toggleTheme}
        />
      </header>
      {Page && <Page />}
      <Notices />
    </>
  );
}
