"""A tab of a real browser, with what the tests do in it."""

from playwright.sync_api import expect

from portalspace.viewer.places import point_of
from tests.client.viewer.support import TIMEOUT

DESKTOP = {"width": 1100, "height": 640}

_MISPLACED = """() => {
    const panels = [...document.querySelectorAll(".panel, #banner")]
        .filter((each) => each.checkVisibility());
    const name = (each) => each.id || each.tagName;
    return panels.flatMap((panel, index) => {
        const a = panel.getBoundingClientRect();
        const isOutside = a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight;
        const covered = panels.slice(index + 1).filter((other) => {
            const b = other.getBoundingClientRect();
            return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        });
        return [
            isOutside && `${name(panel)} is off the screen`,
            panel.scrollWidth > panel.clientWidth + 1 && `${name(panel)} overflows`,
            ...covered.map((other) => `${name(panel)} overlaps ${name(other)}`),
        ].filter(Boolean);
    });
}"""


class Tab:
    def __init__(self, browser):
        self.page = browser.new_page(viewport=DESKTOP)
        self.page.set_default_timeout(TIMEOUT * 1000)
        self.faults, self.requests = [], []
        self.page.on("pageerror", self._fault)
        self.page.on("console", lambda line: line.type == "error" and self._fault(line.text))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def _fault(self, fault):
        self.faults.append(fault)

    def read(self, expression):
        """`scene` and `map` are the page's own."""
        return self.page.evaluate(f"import('./main.js').then(({{scene, map}}) => {expression})")

    def until(self, condition):
        self.read(f"""(async () => {{
            const deadline = performance.now() + {TIMEOUT * 1000};
            while (!({condition})) {{
                if (await new Promise(requestAnimationFrame) > deadline) throw Error("timed out");
            }}
        }})()""")

    def settle_at(self, position, within=0.05):
        x, y = point_of(position)
        self.until(f"scene.player && Math.hypot(map.camera.x - {x}, map.camera.y - {y}) < {within}")

    def pixel_of(self, position):
        x, y = point_of(position)
        return self.read(f"[map.camera.screenX({x}), map.camera.screenY({y})]")

    def until_colour(self, position, test):
        x, y = self.pixel_of(position)
        pixel = f"map.context.getImageData({x}, {y}, 1, 1).data"
        self.until(f"(([red, green, blue]) => {test})({pixel})")

    def say(self, text):
        self.page.fill("#line", text)
        self.page.press("#line", "Enter")

    def expect(self, selector):
        return expect(self.page.locator(selector))

    def press(self, name, within="main"):
        self.page.locator(within).get_by_role("button", name=name).first.click()

    def open_drawer(self, name):
        button = self.page.locator(f"[data-drawer={name}]")
        if button.get_attribute("aria-pressed") != "true":
            button.click()

    def click_thing(self, guid, clicks=1):
        """Waits until the camera is still, and the thing is drawn."""
        self.until(f"""scene.figures.has({guid}) && [map.camera, scene.player].every(
            ({{x, y}}) => Math.hypot(x - scene.player.to.x, y - scene.player.to.y) < 0.05)""")
        it = f"scene.figures.get({guid}).to"
        x, y = self.read(f"[map.camera.screenX({it}.x), map.camera.screenY({it}.y)]")
        self.until(f"map.figuresAt({{x: {x}, y: {y}}}).some(({{guid}}) => guid === {guid})")
        self.page.mouse.click(x, y, click_count=clicks)

    def check_layout(self):
        """On a phone, a tablet and a desktop."""
        for size in {"width": 390, "height": 740}, {"width": 880, "height": 600}, DESKTOP:
            self.page.set_viewport_size(size)
            assert self.page.evaluate(_MISPLACED) == [], size
