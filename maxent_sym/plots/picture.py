"""A matplotlib figure that shows itself in a notebook and can write Chinese, with no pyplot."""

import re
from io import BytesIO

from maxent_sym.display.escapes import one_line
from maxent_sym.errors import InputError
from maxent_sym.words import Language, Words, say

try:
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager
    from matplotlib.text import Text
except ModuleNotFoundError:
    raise InputError(
        Words(
            'plots need the plot extra: pip install matplotlib (in a clone: pip install ".[plot]")',
            '绘图需要 plot 扩展：pip install matplotlib（在仓库目录里可用 pip install ".[plot]"）',
        )
    ) from None

_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN"),
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "Microsoft YaHei", "SimHei"),
    *("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Noto Sans CJK JP", "Arial Unicode MS"),
)
_NO_FONT = Words(
    "the plot has Chinese text, but matplotlib finds no font for it; install Noto Sans CJK SC "
    "(Debian: fonts-noto-cjk) and delete matplotlib's font cache",
    "图中有中文，但 matplotlib 找不到中文字体；请安装 Noto Sans CJK SC"
    "（Debian 软件包 fonts-noto-cjk），再删除 matplotlib 的字体缓存",
)
_LONGEST_LABEL = 28


class Picture(Figure):
    def svg(self) -> bytes:
        return self._written("svg")

    def _repr_png_(self) -> bytes:
        return self._written("png")

    def _written(self, form: str) -> bytes:
        with BytesIO() as image:
            self.savefig(image, format=form)
            return image.getvalue()

    def share_legend(self) -> None:
        """One legend, below the picture, for the panels that have none of their own."""
        panels = (axes.get_legend_handles_labels() for axes in self.axes if not axes.get_legend())
        lines = {name: line for panel in panels for line, name in zip(*panel, strict=True)}
        if lines:
            columns = 4 if len(self.axes) == 1 and len(lines) > 5 else len(lines)
            style = {"ncols": columns, "frameon": False, "fontsize": "small"}
            self.legend(lines.values(), lines, loc="outside lower center", **style)

    def choose_fonts(self) -> None:
        for text in self.findobj(Text):
            if _CHINESE.search(text.get_text()):
                text.set_fontfamily(["DejaVu Sans", _chinese_font()])


def _chinese_font() -> str:
    installed = set(fontManager.get_font_names())
    for name in _CHINESE_FONTS:
        if name in installed:
            return name
    raise InputError(_NO_FONT)


def literal(label: str, lang: Language = "en") -> str:
    """A user's label, short enough for an axis; matplotlib would read `$…$` as a formula."""
    text = one_line(say(label, lang))
    short = text if len(text) <= _LONGEST_LABEL else f"{text[:16]}…{text[-11:]}"
    return short.replace("$", r"\$")
