"""What the prose around a statement says that the statement is for."""

import re
from enum import Enum, auto

from maxent_sym.reading.script.statements import FORMULA, Statement, first_sentence, sentences


class Cue(Enum):
    NONE = auto()
    DEFINES = auto()
    WHERE = auto()  # defines something already used
    ASSUMES = auto()
    CONDITION = auto()
    UPDATES = auto()
    SETS = auto()  # an equation to be solved
    CONCLUDES = auto()


def _pattern(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}", re.IGNORECASE)


_CUES = {
    Cue.DEFINES: _pattern(
        r"(?:re)?defin(?:e|es|ed|ing|itions?)(?! of)|let(?!'s| us)|denot\w+|abbreviat\w+|put|call"
        r"|(?<!can )(?<!also )writ(?:e|ing)(?! out| it out| down)|introduc\w+|shorthand|notation",
        r"定义(?!式?[，,]?(?:可|得|有|代|带|展))|记为|记作|记做|简记|(?<![登忘标笔日牢])记(?![住得录])"
        r"|(?<![假题])设(?![计置])|引入|约定|称为|构造",
    ),
    Cue.WHERE: _pattern(r"where|with|here|in which", "其中|这里|式中|此处"),
    Cue.ASSUMES: _pattern(
        r"subject to|such that|constrain\w*|satisf\w+|assum\w+|suppos\w+|given that|we are given"
        r"|respect(?:s|ing)|must|provided|we know",
        "约束|满足|假设|假定|已知|要求|限制|使得|条件(?![概熵分期])",
    ),
    Cue.CONDITION: _pattern(
        r"if|iff|when|whenever|unless|until|while|case|choos\w+|tak(?:e|ing)(?= §| *$)|at(?= *$)",
        "若|如果|(?<![相应适恰每])当(?![然前作成做])|直到|(?<![选读获提])取(?=§|$)|情形|情况",
    ),
    Cue.UPDATES: _pattern(
        r"initiali[sz]\w+|start(?:ing)? (?:from|with|at)|updat\w+|iterat\w+|repeat|increment",
        "更新|迭代|初始|初值|重复|(?<![位设配])置(?=§|$)",
    ),
    Cue.SETS: _pattern(
        r"set(?:s|ting)?|requir\w+|demand\w*|impos\w+|equating|solve(?= *$)|want", "令|解方程"
    ),
    Cue.CONCLUDES: _pattern(
        r"hence|thus|therefore|then|so|gives?|giving|yield\w*|gets?|obtain\w*|follows|finds?"
        r"|leaves?|becomes?|impl(?:y|ies)|have|shows?|check|see|reduces?|simplif\w+|leads?"
        r"|arrive\w*|expand\w*|substitut\w+|rewrit\w+|solving|pins?|means|equals?",
        "得|看出|所以|因此|因而|从而|于是|那么|则|故|即|可知|可见|推出|解出|有|展开|化简|代入|带入|也就是",
    ),
}
_DENIED_BEFORE = _pattern(
    r"(?:not|n't|never) (?:\w+ )?(?:true|the case|follows?|impl(?:y|ies)|holds?|conclude|write"
    r"|say|claim|mean|get|have|valid)|(?:false|wrong|incorrect|tempting|mistake|error|fallacy)"
    r" (?:that|to|is to|would be to)|wrongly|mistakenly|incorrectly|erroneously|tempted|cannot"
    r" (?:\w+ )?(?:write|say|conclude|claim|split|use)|(?:wrong|incorrect|false|faulty|bogus)"
    r" (?:formula|claim|step|version|identity|answer|line)|(?:common|classic|typical|frequent"
    r"|popular|usual) (?:mistake|error|slip|blunder)|misconception|rather than|instead of",
    r"不能(?:直接|简单地?|想当然地?)?(?:推出|得出|得到|写|说|认为|拆|把|由)|推不出|得不到|误以为|误写"
    r"|误认为|错写|错误[的地]|常见的?错误|错误是|[别勿要]写成|别以为|并非|并没有|而不是|不意味|不代表|写错",
)
_DENIED_AFTER = _pattern(
    r"(?:is|are|'s|was|be) (?:\w+ ){0,2}?(?:wrong|false|incorrect|invalid|nonsense|a mistake"
    r"|an error)|(?:is|are|'s) (?:\w+ )?(?:not|never) (?:\w+ )?(?:true|right|correct|valid|allowed)"
    r"|isn't (?:true|right|correct|valid)|(?:does|do|need)(?: not|n't) (?:\w+ )?(?:hold|follow)"
    r"|fails",
    "不成立|是错|不对|错了|错误的|不正确|有误",
)
_ANAPHOR = re.compile(
    r"(?i)\W*(?:(?:but|and|however,) )?(?:this|that|it|which|[但可]?是?[这此]|上式|不成立)"
)
_LISTING = _pattern("and|also|as well as|the|for(?: all| each)?", "以及|并且|和|与|及|且|而")
_CORRECTS = re.compile(r"[;；]|\bbut\b|\bdefine|而是|应该?是|正确|记为|定义")
_ANNOUNCES = re.compile(rf"[^{FORMULA}]*(that|[:：])\s*{FORMULA}")  # it speaks of the next formula
_QUESTION = re.compile(r"[^.。!！\n§]{0,12}[?？]")
_STATIONARY = _pattern(
    r"zero|to 0|vanish\w*|stationar\w+|first[- ]order|optim\w+|maxim(?:um|iser|izer)"
    r"|minim(?:um|iser|izer)|extrem\w+|critical|solv\w+|KKT",
    r"(?:为|等于|是|=|置|成)\s*[0零]|驻点|极值|极[大小]|最优|一阶条件|解[得出]",
)
_AT_OPTIMUM = _pattern(
    r"at (?:the|an?|this|that) (?:\w+ )?(?:optim|maxim|minim|solution|stationary|fixed|equilib)\w*"
    r"|at (?:optimality|convergence|equilibrium)|optimal\w*"
    r"|constraints?|equations?|conditions?|match\w*",
    r"最优|极值|驻点|收敛|平衡|约束|方程|条件(?![概熵分期])|匹配",
)
_CARRIES_ON = _pattern(
    r"then|so|now|in this case|plug\w*|substitut\w+|this gives"
    r"|we (?:get|find|obtain)|becomes?|reduces?",
    "此时|这时|那么|则|于是|代入|带入|可得|得到|变成|退化",
)
_RENAMES = _pattern(
    r"absorb\w*|renam\w+|rescal\w+|relabel\w*|reparam\w+|sign", "吸收|并入|重新记|仍记|符号"
)
_LOOSE = _pattern(
    r"absorb\w*|renam\w+|rescal\w+|relabel\w*|reparam\w+|up to"
    r"|(?:ignor|dropp?|omitt?|neglect)\w*(?! out)"
    r"|approximat\w+|limit|Stirling|Taylor|sampl(?:e|es|ing) estimate|Monte Carlo",
    "吸收|并入|合并到|重新记|仍记|忽略|略去|省略|舍去|去掉常数|近似|极限|泰勒",
)
_SPECIAL = _pattern(
    r"independen\w+|uniform\w*|determini\w+|special case|symmetr\w+|one-hot"
    r"|equal(?:ly|ity)|in particular|for (?:example|instance)|two[- ](?:level|state|class)"
    r"|binary|i\.?i\.?d",
    "独立|均匀|等概|特例|特别|特殊|对称|独热|等号|例如|比如|二分类|两类|两能级",
)


def cue_of(statement: Statement) -> Cue:
    """The last cue before it in its sentence wins: "if a, then b" concludes b."""
    if statement.directive in ("assume", "define"):
        return Cue.ASSUMES if statement.directive == "assume" else Cue.DEFINES
    found = [
        (match.end(), cue)
        for cue, pattern in _CUES.items()
        for match in pattern.finditer(statement.before.rstrip(" \n:：,，"))
    ]
    if not found:
        return Cue.NONE
    end, cue = max(found, key=lambda pair: pair[0])
    # "If a, b": the condition ends at the comma that follows its own formula.
    spent = re.search(rf"{FORMULA}\s*(?:时|[,，](?!\s*(?:and|or|且)))", statement.before[end:])
    if spent and cue in (Cue.CONDITION, Cue.SETS):
        return Cue.CONCLUDES
    # "Define a = …; one sees that b = …": a definition's cue carries on only through a list.
    passed = len(statement.before[end:].strip()) > len(statement.lead.strip())
    words = _LISTING.sub("", statement.lead)
    moved_on = passed and FORMULA not in words and re.search(r"[^\W\d_]", words)
    return Cue.NONE if moved_on and cue in (Cue.DEFINES, Cue.WHERE) else cue


def is_denied(statement: Statement) -> bool:
    """Whether it is quoted only to be called wrong, or to be asked about."""
    *_, denial = [None, *_DENIED_BEFORE.finditer(statement.before)]
    if denial and not _CORRECTS.search(statement.before, denial.end()):
        return True
    own, *later = sentences(statement.after)
    following = next((sentence for sentence in later if sentence.strip()), "")
    remarks = [own, following] if FORMULA not in own and _ANAPHOR.match(following) else [own]
    about_it = (text.split(FORMULA)[0] for text in remarks if not _ANNOUNCES.match(text))
    return bool(_QUESTION.match(statement.after)) or any(map(_DENIED_AFTER.search, about_it))


def speaks_of_optimum(statement: Statement) -> bool:
    return bool(_STATIONARY.search(statement.lead + statement.before))


def is_loose(statement: Statement) -> bool:
    """Whether the prose says that something was absorbed, dropped or approximated."""
    return bool(_LOOSE.search(statement.before + " " + _rest(statement)))


def _rest(statement: Statement) -> str:
    """The end of its sentence, which after a display may stand in the next paragraph."""
    after = statement.after.lstrip()
    goes_on = re.match(r"[a-z(（]|其中|这里|式中", after)
    return first_sentence(after if goes_on else statement.after)


def is_special_case(statement: Statement) -> bool:
    """Whether the prose may have put something in force that no formula states."""
    near = statement.lead[-200:] + statement.before + first_sentence(statement.after)
    return bool(_SPECIAL.search(near) or _CUES[Cue.CONDITION].search(statement.before))


def is_off_diagonal(statement: Statement) -> bool:
    return bool(re.search(r"(?i)off[- ](the )?diagonal|非对角|对角线以?外", statement.before))


def may_be_at_optimum(statement: Statement) -> bool:
    return bool(_AT_OPTIMUM.search(statement.before + " " + first_sentence(statement.after)))


def is_in_reach(between: str) -> bool:
    """Whether a condition still holds after this prose: to its sentence's end, or while "then"."""
    later = [sentence for sentence in sentences(between)[1:] if re.search(r"[^\W\d_]", sentence)]
    return all(_CARRIES_ON.search(sentence) for sentence in later)


def renames(statement: Statement) -> bool:
    """Whether a letter may have taken a sign or a factor into itself."""
    return bool(_RENAMES.search(statement.before + " " + _rest(statement)))
