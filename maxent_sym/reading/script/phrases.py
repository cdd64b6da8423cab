"""The explicit phrases that say what a formula is for, in English and Chinese.

A phrase counts only where it governs the formula: it is the last one before it, and no other
clause stands between the two.
"""

import re
from enum import Enum, auto

from maxent_sym.reading.script.sentences import FORMULA, WORD, Setting


class Cue(Enum):
    NONE = auto()
    DEFINES = auto()
    WHERE = auto()  # defines what the formula before has used
    ASSUMES = auto()  # from here on
    TAKES = auto()  # for this section: "for β > 0", "take n = 2"
    IF = auto()  # for this sentence
    SETS = auto()  # an equation to solve, or a name to define
    RECALLS = auto()  # cites a condition, or states a claim: "since", "satisfies"
    UPDATES = auto()
    CONCLUDES = auto()
    CONTINUES = auto()  # one more display under a phrase that defines
    GOAL = auto()  # is to be proved, and so proves nothing


def phrase(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}", re.IGNORECASE)


_CUES = {
    Cue.DEFINES: phrase(
        r"(?:re)?defin(?:e|es|ed|ing)|(?<!by )(?<!the )(?<!its )definition(?! of)|let(?!'s| us)"
        r"|denot\w+|abbreviat\w+|put|call|(?<!can )(?<!also )(?<!may )writ(?:e|ing)(?= *§| *$)"
        r"|introduc(?:e|ing)|notation",
        r"(?<![据由按照用的])定义|(?<![登忘标笔日牢])记(?![住得录])|(?<![假题])设(?![计置])|引入|约定|构造",
    ),
    Cue.WHERE: phrase(r"where|(?:^|(?<=[,§])) *(?:and )?with|here|in which", "其中|这里|式中|此处"),
    Cue.ASSUMES: phrase(
        r"subject to|such that(?= *$)|assum(?:e|es|ed|ing)|suppos(?:e|ing)|given that|we are given|provided"
        r"|under the \w* ?(?:constraint|condition|assumption)s?",
        "假设|假定|已知|使得(?= *$)|约束(?:条件)?(?:为|是|如下)",
    ),
    Cue.TAKES: phrase(
        r"for(?: all| any| every)?|(?:tak(?:e|ing)|choos(?:e|ing)|(?:^|(?<=[,§])) *at|given)(?= *$)",
        "取|对于?",
    ),
    Cue.IF: phrase(r"if|iff|when|whenever|unless|until|while|case", "若|如果|当|直到"),
    Cue.SETS: phrase(r"set|sets|setting|requir(?:e|es|ing)|impos(?:e|ing)|equating", "令|要求"),
    Cue.RECALLS: phrase(
        r"constraints?|conditions?|satisf\w+|since|because|know|recall|must|using|obeys?"
        r"|(?<=[a-z] )so that(?= *$)",
        "约束|限制|满足|由于|因为|根据|利用|条件(?![概熵分期])",
    ),
    Cue.UPDATES: phrase(
        r"initiali[sz]\w+|start(?:ing)? (?:from|with|at)|updat\w+|iterat\w+|repeat",
        "更新|迭代|初始|初值|(?<![位设配])置",
    ),
    Cue.CONCLUDES: phrase(
        r"hence|thus|therefore|then|(?<![a-z] )so|so(?! that)|gives?|giving|yield\w*|gets?|obtain\w*|(?<!as )follows|finds?"
        r"|becomes?|impl(?:y|ies)|have|shows?|leads?|arrive|end up|conclude|simplif\w+|in general",
        "得|所以|因此|因而|从而|于是|那么|则|故|即|可知|推出|解出|(?<![另设只没所含具共])有(?=[，, ]*$)|化简|一般",
    ),
    Cue.GOAL: phrase(
        r"(?:to|will|'ll|shall|we|us) (?:now )?(?:prove|show|verify)|claim",
        r"(?:[要需求欲待]|下面|来|试)证明?",
    ),
}
# These are common words, and count only right before the formula.
_ADJACENT = {Cue.WHERE: 3, Cue.TAKES: 2, Cue.IF: 3, Cue.SETS: 2}  # at most so many words between
_THAT_IS = phrase(r"(?:that is|i\.e|namely)\W*$", r"(?:即|也就是)\W*$")
_GLUE = phrase("and|also|as well as|or", "以及|并且|和|与|及|且|或")
_THEOREM = phrase(
    r"(?:^|\n)\W*(?:theorem|lemma|proposition|corollary)", r"(?:^|\n)\W*(?:定理|引理|命题|推论)"
)

_DENIED_BEFORE = phrase(
    r"(?:not|n't|never) (?:\w+ )?(?:true|the case|follow|imply|conclude|write|say|mean)"
    r"|cannot (?:\w+ )?(?:write|say|conclude|claim)|(?:false|wrong|tempting|mistake|error)"
    r" (?:in general )?(?:that|to|is to|would be to)|wrongly|mistakenly|incorrectly|tempted to"
    r"|(?:wrong|incorrect|false|faulty) (?:formula|claim|step|version|identity|answer)"
    r"|common (?:mistake|error|slip)|(?:rather than|instead of)(?= *$)"
    r"|(?:following|this|below)[\w ]{0,20} is (?:wrong|false|incorrect)(?=: *$)",
    r"不能(?:直接|简单地?)?(?:推出|得出|得到|写|说|认为|拆|把|由)|推不出|误以为|误写|误认为|错写"
    r"|常见的?错误|[别勿要]写成|并非(?= *$)|而不是(?= *$)|不意味|不代表|(?:不成立|是错的)(?=[：:]\s*$)",
)
_CORRECTED = phrase("but|instead|correct|right", "而是|应该?是|正确")
_DENIED_AFTER = re.compile(
    rf"(?:[^{FORMULA},，.。]{{1,24}}[,，](?=\s*(?:which is|这是)))?"
    r"[\s,，;；—-]*(?:[?？]|(?i:(?:but |however,? )?(?:which |this |that |it )?(?:(?:is|'s|would be)"
    r" (?:\w+ )?(?:wrong|false|incorrect|invalid|absurd|not (?:true|right|correct|valid))"
    r"|(?:is )?a (?:contradiction|mistake)|(?:does|need) not (?:\w+ )?(?:hold|follow))\b)"
    r"|[但可]?是?(?:[这此上][个一]?(?:式子?|步)?)?(?:显然|一般|并)?是?(?:不成立|错[的了误]|不对[的，。]|矛盾))"
)

OTHERWISE = phrase(
    r"otherwise|else|(?:other|remaining) cases?|off[- ](?:the )?diagonal",
    "否则|其[他余]情[况形]|非对角",
)
OFF_DIAGONAL = phrase("off[- ](?:the )?diagonal", "非对角")
CALL_IT = phrase(
    r"§[^§]{0,40}(?:call|denote) (?:it|this)(?: \w+)? *$", r"§[^§]{0,12}[记设][为作] *$"
)
NAMES_IT = phrase(r"^\W*the [\w -]{1,30} is(?: given by)?\W*$", r"^\W*\w{1,8}[为是]\W*$")
ONLY_IF = phrase("iff|only (?:if|when)|exactly when", "仅当")
IN_GENERAL = phrase(
    r"in general|generally|general (?:form|case)|combin\w+|both cases|arbitrary",
    "一般|综上|合并|合起来|统一",
)
UNIVERSAL = phrase(r"in general|arbitrary|whatever|always", r"一般的|任取|恒有|任意(?!的? *§)")
DERIVES = phrase(r"both sides|substitut\w+|plugging", "两[边侧端]|代入")
FEATURES_NOT_NEGATIVE = phrase(
    r"features?(?: functions?)? (?:are|is) (?:\w+ )?(?:non-?negative|binary|indicators?)"
    r"|(?:non-?negative|binary|indicator)(?:-valued)? features?",
    r"特征(?:函数)?[都均]?[是为]?(?:非负|二值)|(?:非负|二值)的?特征",
)
ANOTHER_PROBLEM = phrase(
    r"(?:new|another|different|second) (?:problem|example|model|question)|likewise|similarly",
    "同理|类似地|另一个|再看",
)
SET_TO_ZERO = phrase(
    r"(?:set|sets|setting|equat\w+|putting|making) [^.]{0,80}?(?:zero|(?:to|equal) [0§])"
    r"|(?:must|should|has to) (?:\w+ ){0,2}(?:zero|vanish|0|§(?= at))|stationar\w+|first[- ]order condition"
    r"|(?:derivative|gradient|slope|it|this)s? (?:to )?vanish\w*|(?:zero|vanishing) (?:gradient|derivative)"
    r"|(?:derivative|gradient|slope)s? (?:is|are|equals?) (?:zero|0)"
    r"|at (?:the|an?|this) (?:\w+ )?(?:optim|maxim|minim|solution)\w*",
    r"[令让使置][^。]{0,30}?(?:为|等于|是|=|成)\s*[0零§]|驻点|一阶条件|(?:最优|极值|极[大小]值?)[点解]?[处时]|(?:导数?|梯度)(?:为|等于)\s*[0零]",
)
AT_OPTIMUM = phrase(
    r"optim\w+|maxim\w+|minim\w+|extrem\w+|critical|KKT|solv\w+|MLE",
    "最优|极值|[极最][大小]|求解",
)
LAGRANGIAN = phrase(r"lagrang\w*|multipliers?", "拉格朗日|拉氏|乘子")
APPROXIMATES = phrase(
    r"absorb\w*|renam\w+|rescal\w+|up to|(?:ignor|dropp?|omitt?|neglect)\w*(?! out)|approximat\w+"
    r"|Stirling|Taylor",
    "吸收|并入|合并|仍记|忽略|略去|省略|舍去|去掉|近似|泰勒",
)
CONDITIONAL = phrase("if|when|whenever", "若|如果|当|时[，,]")
SPECIAL_LAW = phrase(r"independen\w+|uniform\w*|determini\w+|i\.?i\.?d", "独立|均匀|等概")
BASE_TWO = phrase(r"base[- ](?:2|two)|in bits", r"以\s*2\s*为底|底数[为是取]\s*2|单位[为是]比特")
BASE_E = phrase(r"natural log\w*|in nats|base[- ]e", r"自然对数|以\s*e\s*为底")


def cue_of(setting: Setting, previous: Cue, *, display: bool, is_listed: bool) -> Cue:
    """`previous` is the cue of the relation before, which carries on through a list.

    `is_listed` says that the formula shares its sign with those before it, as in `h, t > 0`.
    """
    words = setting.introduction.rstrip(" \n:：")
    if _THAT_IS.search(words) and _CUES[Cue.ASSUMES].search(words):
        return Cue.ASSUMES  # "assume that the two means are equal, that is, …"
    if setting.after.lstrip().startswith("时"):
        return Cue.IF
    found = [
        (match.end(), -match.start(), cue)
        for cue, pattern in _CUES.items()
        for match in pattern.finditer(words)
        if _governs(cue, words[match.end() :], setting, is_listed=is_listed)
    ]
    in_list = len(setting.before) > len(setting.lead)
    if found:
        cue = max(found, key=lambda each: each[:2])[2]
        goes_on_goal = in_list and previous is Cue.GOAL and cue in (Cue.CONCLUDES, Cue.RECALLS)
        states_goal = _THEOREM.search(setting.lead) and cue in (Cue.CONCLUDES, Cue.RECALLS)
        return Cue.GOAL if goes_on_goal or states_goal else cue
    if opens_with_where(setting.before) and not display:
        return Cue.WHERE
    if _THEOREM.search(setting.lead) or (in_list and previous is Cue.GOAL):
        return Cue.GOAL
    if not in_list or WORD.search(_GLUE.sub("", words)):
        return Cue.NONE
    # "If a, b": the condition ends at a comma, unless the list of conditions goes on.
    goes_on = _GLUE.search(words) or re.match(r"\s*(?:[,，]|时|then\b|and\b)", setting.after)
    is_condition = previous in (Cue.IF, Cue.TAKES, Cue.SETS, Cue.RECALLS)
    spent = is_condition and re.search("[,，:：]", setting.introduction)
    return Cue.CONCLUDES if spent and (display or not goes_on) else previous


def _governs(cue: Cue, between: str, setting: Setting, *, is_listed: bool) -> bool:
    """Whether a phrase speaks of the formula that comes after those further words."""
    if cue in (Cue.CONCLUDES, Cue.GOAL):
        return True
    if is_listed:
        between = re.sub(rf"(?:{FORMULA}\s*[,，、]\s*)+$", "", between)
    if cue in _ADJACENT:
        english, chinese = (len(re.findall(p, between)) for p in ("[A-Za-z]+", r"[^\W\d_A-Za-z]"))
        is_closed = setting.after.lstrip().startswith("时")
        is_near = english <= _ADJACENT[cue] and chinese <= (
            6 if is_closed else 2 * (cue is Cue.WHERE)
        )
        is_spent = FORMULA in between and cue is not Cue.WHERE
        breaks = re.search(r"[,，:：.。]|\bwe\b", between) and (
            cue is not Cue.WHERE or english + chinese
        )
        return is_near and not (is_spent or breaks)
    if cue is Cue.ASSUMES and (
        re.search("[.。]", between) or len(re.findall(r"[A-Za-z]+|[^\W\d_]{1,2}", between)) > 12
    ):
        return False
    ends_clause = bool(re.search("[,，;；]", between))
    return not ends_clause or (cue is not Cue.RECALLS and not WORD.search(between))


def opens_with_where(sentence: str) -> bool:
    return bool(_CUES[Cue.WHERE].match(sentence.lstrip()))


def leads_on(after: str) -> bool:
    """Whether the rest of a sentence draws something from the formula before it."""
    return bool(
        re.match(rf"\s*(?:时|(?:[,，:：]|we |then )[^{FORMULA}]*{FORMULA}|{FORMULA})", after)
    )


def is_denied(setting: Setting) -> bool:
    """Whether the formula is quoted only to be called wrong, or to be asked about."""
    *_, denial = [None, *_DENIED_BEFORE.finditer(setting.introduction)]
    if denial:
        rest = setting.introduction[denial.end() :]
        if not (_CORRECTED.search(rest) or re.search("[;；]|[,，].", rest.strip())):
            return True
    after = setting.after if WORD.search(setting.after) or "?" in setting.after else ""
    pointing = re.match(
        r"(?i)\W*(?:but |however,? )?(?:this|that|which|a contradiction|[但可]?是?[这此上]|不成立|矛盾)",
        setting.following,
    )
    remark = after or (setting.following if pointing and FORMULA not in setting.after else "")
    return bool(_DENIED_AFTER.match(remark or setting.after))
