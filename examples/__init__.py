"""Example pictures, for the README and the demo."""

from pathlib import Path

EXAMPLES = Path(__file__).parent
# The demo's buttons, each with its topic and photos.
ALBUMS = {
    "Home · 故乡": ("故乡", ("moon", "sea", "snow-mountains", "autumn", "rain")),
    "A journey · 远行": ("远行", ("canyon", "lighthouse", "pier", "city-night")),
    "Summer · 夏日": ("夏日", ("lavender", "sea")),
}
