// The control for a choice between two answers. Only its template sets it apart from other buttons.

import { CONTROLS } from "../field.js";
import { Buttons } from "./buttons.js";

CONTROLS.pair = Buttons;
