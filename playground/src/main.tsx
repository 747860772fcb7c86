import { render } from "preact";

import { compiledModule } from "./engine/load";
import { App } from "./shell/App";
import { acceptDrops } from "./shell/Opening";
import { analyseAsTyped } from "./state/analysis";
import { followAddress } from "./state/route";
import "./styles/index.css";

// Whoever first needs the module reports a failure to load it.
compiledModule().catch(() => undefined);
analyseAsTyped();
followAddress();
acceptDrops();
render(<App />, document.getElementById("app") as HTMLElement);
