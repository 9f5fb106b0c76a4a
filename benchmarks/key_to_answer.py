"""How long after a key the next answer is painted, on a quick and on a slow network.

Run from the checkout, with Chromium installed: .venv/bin/python benchmarks/key_to_answer.py
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

UNITS, SYSTEMS = 12, 6
SLOW_MILLISECONDS = 500
TEXT = (
    "**The speaker** means more than the words say, for three reasons.\n\n" + "- A reason.\n" * 20
)

# From the key's own time stamp until the frame after it has been drawn.
WATCH = """() => {
  window.times = [];
  const marked = () => document.querySelector("[aria-current=true]");
  addEventListener("keydown", (event) => {
    const before = marked();
    const look = () => requestAnimationFrame(() => setTimeout(() => {
      if (marked() === before) return look();
      times.push([performance.now() - event.timeStamp, !before.isConnected]);
    }));
    look();
  }, { capture: true });
}"""


def measure(browser: Browser, link: str, latency: int) -> list[tuple[float, bool]]:
    """Each key's milliseconds, and whether it led into a new unit."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(link)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", unlimited | {"latency": latency})
    page.evaluate(WATCH)
    for _ in range((UNITS - 1) * SYSTEMS):
        page.wait_for_timeout(300)
        page.keyboard.press("3")
    page.wait_for_timeout(300)
    return page.evaluate("times")


def main(home: Path) -> None:
    nunchi = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]
    env = os.environ | {"NUNCHI_HOME": str(home), "DATABASE_URL": "", "NUNCHI_URL": ""}
    answers = [
        {"question": f"Question {unit}", "system": system, "text": f"{system}. {TEXT}"}
        for unit in range(UNITS)
        for system in range(SYSTEMS)
    ]
    (home / "answers.json").write_text(json.dumps(answers))
    load = [*nunchi, "load", "s", "answers", str(home / "answers.json")]
    subprocess.run(load, env=env, check=True, capture_output=True)
    serve = [*nunchi, "serve", "--port", "0"]
    with subprocess.Popen(serve, env=env, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            links = subprocess.check_output([*nunchi, "invite", "s", "a", "b"], env=env, text=True)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                quick, slow = (
                    measure(browser, link, latency)
                    for link, latency in zip(
                        links.split()[1::2], (0, SLOW_MILLISECONDS), strict=True
                    )
                )
        finally:
            server.terminate()

    for name, keys in (("loopback", quick), (f"{SLOW_MILLISECONDS} ms a request", slow)):
        times = [time for time, _ in keys]
        into_unit = median(time for time, new_unit in keys if new_unit)
        print(
            f"{name}: {len(times)} keys, median {median(times):.0f} ms, "
            f"95th percentile {quantiles(times, n=20)[-1]:.0f} ms, "
            f"into a new unit {into_unit:.0f} ms"
        )
    print(f"slow / quick: {median(t for t, _ in slow) / median(t for t, _ in quick):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
