"""What would make a figure unfit for a paper."""

from itertools import combinations

from kemsoc.bench.figures import rendering


def faults(draw):
    """In words: a wrong size, or text that is small, cut off, left out or covered."""
    from matplotlib.text import Text

    with rendering.laid_out(draw) as figure:
        width, height = figure.get_size_inches()
        found = [f"{width} by {height} inches"] * int(width != 3.4 or height > 8.5)
        # Ticks keep labels that are out of view, so only a drawing shows which texts appear.
        drawn = []
        for axes in figure.axes:
            for axis in (axes.xaxis, axes.yaxis):
                axis.get_majorticklabels()
                axis.get_minorticklabels()
        for text in figure.findobj(Text):
            text.draw = _noting(text, drawn)
        figure.draw_without_rendering()
        texts = [text for text in drawn if text.get_visible() and text.get_text().strip()]
        boxes = [(text.get_text(), text.get_window_extent()) for text in texts]
        page = figure.bbox.padded(1)
        found += [
            f"no room for {text.get_text()!r}"
            for axes in figure.axes
            for text in axes.texts
            if not text.get_visible()
        ]
    found += [f"{text.get_text()!r} is small" for text in texts if text.get_fontsize() < 7]
    found += [
        f"{words!r} is cut off"
        for words, box in boxes
        if not all(page.contains(*corner) for corner in box.get_points())
    ]
    found += [
        f"{one!r} collides with {other!r}"
        for (one, box), (other, other_box) in combinations(boxes, 2)
        if box.fully_overlaps(other_box)
    ]
    return found


def _noting(text, drawn):
    draw = text.draw

    def noted(renderer):
        drawn.append(text)
        draw(renderer)

    return noted
