"""A world or a play as HTML, which notebooks show in place of its name."""

from collections.abc import Mapping, Sequence

from jinja2 import Environment

from playproof.base.stored import Json
from playproof.ceptre.kernel.program import Program
from playproof.ceptre.printing import predicate_of, show_state

_CELL = 32  # pixels
_FACTS = 24  # of one predicate

_TEMPLATE = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string("""\
<div>
<p><b>{{ title }}</b></p>
{% if board %}
<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="The board" style="max-width: 100%"
  width="{{ board.width * size }}" viewBox="0 0 {{ board.width }} {{ board.height }}"
  font-family="sans-serif" text-anchor="middle" dominant-baseline="central">
<rect width="{{ board.width }}" height="{{ board.height }}" fill="#f4f4f4"/>
{% for cell in board.cells %}
<g transform="translate({{ cell.column }} {{ cell.row }})">
<rect width="1" height="1" fill="{{ cell.fill or 'none' }}" stroke="#ccc" stroke-width="0.03"/>
<text x="0.5" y="0.5" font-size="{{ [0.7, 1.5 / (cell.glyph | length or 1)] | min }}"
  fill="{{ cell.colour or '#202020' }}">{{ cell.glyph }}</text>
</g>
{% endfor %}
</svg>
{% endif %}
{% if facts %}
<pre>{{ facts }}</pre>
{% endif %}
{% if rows %}
<table>
<tr>{% for heading in headings %}<th style="text-align: left">{{ heading }}</th>{% endfor %}</tr>
{% for row in rows %}
<tr>{% for text in row %}<td style="text-align: left">{{ text }}</td>{% endfor %}</tr>
{% endfor %}
</table>
{% endif %}
</div>""")


def to_html(
    title: str,
    view: Mapping[str, Json],
    appearance: Mapping[str, Json],
    headings: Sequence[str],
    rows: Sequence[Sequence[object]],
) -> str:
    """A view's board, the facts that the board does not show, and a table."""
    drawn = {tile["predicate"] for tile in appearance["tiles"]}
    others = [fact for fact in view["state"] if predicate_of(fact) not in drawn]
    facts = show_state(others, most=_FACTS) if others else ""
    return _TEMPLATE.render(
        title=title, board=view["board"], size=_CELL, facts=facts, headings=headings, rows=rows
    )


def stage_rows(program: Program) -> list[tuple[str, str, str]]:
    """Each stage, with the names of its rules and of its links."""
    rows = []
    for stage in program.stages:
        own = [rule for rule in program.rules if rule.stage == stage]
        rules = (rule.name for rule in own if not rule.link)
        links = (f"{rule.name} → {rule.link.target or 'the end'}" for rule in own if rule.link)
        rows.append((stage, ", ".join(rules), ", ".join(links)))
    return rows
