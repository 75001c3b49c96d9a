// The page of `swb view`. Each module says at its top what its job is; `state.js` is the one to read first.

import { startAddress } from "./address.js";
import { startCamera } from "./camera.js";
import { startChanges } from "./changes.js";
import { startFindings } from "./findings.js";
import { startFound } from "./found.js";
import { startGestures } from "./gestures.js";
import { startInspector } from "./inspector.js";
import { startKeys } from "./keys.js";
import { startLegend } from "./legend.js";
import { startLive } from "./live.js";
import { startPainter } from "./painter.js";
import { startPanel } from "./panel.js";
import { startRoute } from "./route.js";
import { startSearch } from "./search.js";
import { startSource } from "./source.js";
import { startStuck } from "./stuck.js";
import { startToolbar } from "./toolbar.js";

startAddress();
startPanel();
startCamera();
startLive();
startPainter();
startGestures();
startKeys();
startToolbar();
startSource();
startSearch();
startFound();
startLegend();
startInspector();
startRoute();
startFindings();
startStuck();
startChanges();
