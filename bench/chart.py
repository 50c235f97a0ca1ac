"""Draws the ratios as bars, in an SVG that suits a light or a dark page."""

from __future__ import annotations

from xml.sax.saxutils import escape

from harness import Row

WIDTH, ROW_HEIGHT, TOP = 760, 44, 36
LEFT, LONGEST_BAR = 250, 440
STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.faint { font-size: 12px; fill: #656d76 }
rect { fill: #2f81f7 }
line { stroke: #8c959f; stroke-dasharray: 3 3 }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .faint { fill: #9198a1 } }
"""


def label(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(text.replace("`", ""))}</text>'


def draw(rows: list[Row]) -> str:
    height = TOP + ROW_HEIGHT * len(rows)
    scale = LONGEST_BAR / max(1.0, *(row.ratio for row in rows))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img">',
        f"<title>proctor's speed, as a multiple of each peer's</title><style>{STYLE}</style>",
        label(10, 18, "proctor's speed, sealed and sandboxed; the dashed line is the peer's"),
    ]
    for index, row in enumerate(rows):
        top, length = TOP + index * ROW_HEIGHT, row.ratio * scale
        parts += [
            label(LEFT - 10, top + 14, row.work.partition(", ")[0], 'text-anchor="end"'),
            label(LEFT - 10, top + 30, "beside " + row.peer, 'text-anchor="end" class="faint"'),
            f'<rect x="{LEFT}" y="{top + 6}" width="{length:.0f}" height="22" rx="3"/>',
            label(LEFT + max(length, scale) + 8, top + 22, f"{row.ratio:.{1 + (row.ratio < 2)}f}×"),
        ]
    parts.append(
        f'<line x1="{LEFT + scale:.0f}" x2="{LEFT + scale:.0f}" y1="{TOP}" y2="{height}"/>'
    )
    return "\n".join([*parts, "</svg>\n"])
