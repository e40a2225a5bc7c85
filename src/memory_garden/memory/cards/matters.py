"""Matters of which people have one at a time: a home, a job, a database. Two cards on one may share no word."""

from __future__ import annotations

import re
from functools import lru_cache

from memory_garden.memory.cards.cues import LONGEST_READ
from memory_garden.text.normal import fold
from memory_garden.text.terms import content_words, stem

_CHANGE = re.compile(
    r"\b(?:now|nowadays|these days|no longer|any ?more|instead|from now on|as of|new|moved|moving|relocated|switched"
    r"|switching|changed|migrated|replaced|upgraded|swapped|traded|quit|left|gave up|given up|stopped|started|dropped"
    r"|ditched|sold|bought|joined|became|become|went|gone|took (?:over|up)|taken (?:over|up)|promoted|renamed|adopted"
    r"|retired|cancell?ed|postponed|rescheduled|broke up|split up|divorced|got|graduated|died|passed away|settled|again)\b"
    r"|现在|如今|目前|已经|不再|不.{1,6}了|改[用成为到了吃喝坐骑由]|换[成了到用]|搬[到去了家进]|迁[到移]|跳槽|转[到去行用岗向]|辞[职了]|离职"
    r"|入职|戒[了掉]|卖[了掉]|买了|新[的买]|开始|升[级职]|接手|分手|离婚|退休|弃用|放弃|推迟|毕业|去世|结婚|领证|[周月年]提了"
)
_OF_LIFE = {
    "home": r"\b(?:liv(?:e|es|ing) (?:in|at|on|near|with)|(?:moved|moving|relocated) (?:back |out |over )?(?:to|into|house|from)"
    r"|(?:based|settled|residing|resides?) in|address|home is|(?<=\bi )live|emigrated"
    r"|(?:bought|rent\w*) an? (?:\w+ )?(?:house|flat|apartment|place))\b"
    r"|住在|[我们]住|家在|搬[到去家进回]|定居|移居|移民|住址|地址|租[了的住].{0,8}房",
    "work": r"\b(?:work(?:s|ing)? (?:at|for|as|in)|(?<=\bdo i )work"
    r"|job|employe[rd]|joined|hired|laid off|resigned|retired|freelanc\w+|promoted"
    r"|started at|(?:i am|i'm|is) (?:now )?an? (?:\w+ ){0,2}(?:engineer|developer|teacher|nurse|designer|manager|student|analyst))\b"
    r"|上班|工作|跳槽|入职|离职|辞职|就职|任职|创业|被裁|转行|转岗|升职|退休|自由职业|加入了",
    "study": r"\b(?:stud(?:y|ies|ying)|majors?|enrolled|graduated|learning|attends?)\b|在读|读[研博书]|毕业|转学|上学|专业|[在改]学",
    "travel to work": r"\b(?:commut\w+|cycle|(?:to|from) (?:work|the office))\b|通勤|[车铁路交]去?上下?班",
    "car": r"\b(?:cars?|drives? an?|toyota|honda|tesla|ford|volvo|subaru|bmw|audi|mazda|prius|civic|corolla)\b"
    r"|[开买换卖].{0,6}车|[我的]车|特斯拉|比亚迪|丰田|本田|大众|电车",
    "phone": r"\b(?:i?phones?|android|pixel|galaxy)\b|手机|安卓|华为|小米",
    "computer": r"\b(?:laptops?|macbook|thinkpad)\b|电脑|笔记本",
    "partner": r"\b(?:single|married|engaged|divorced|dating|broke up|split up|girlfriend|boyfriend|wedding)\b"
    r"|单身|领证|结婚|离婚|分手|订婚|恋爱|[男女]朋友",
    "diet": r"\b(?:vegan|vegetarian|pescatarian|keto|meat|steaks?|diet|plant-based|eat(?:s|ing)?)\b|吃素|素食|吃.{0,3}肉|[荤素]|饮食",
    "drink": r"\b(?:coffee|espresso|latte|caffeine|decaf|tea|matcha)\b|咖啡|茶|拿铁",
    "alcohol": r"\b(?:alcohol|beers?|wine|sober|teetotal|drinking)\b|酒",
    "smoking": r"\b(?:smok\w+|cigarettes?|vap(?:e|ing))\b|[抽吸戒]烟|烟戒",
    "exercise": r"\b(?:gym|jog\w*|swim\w*|yoga|cycling|climbing|pilates|work(?:s|ing)? out|(?:go|took up|gave up) running"
    r"|i run (?:every|each|\d))\b|跑步|游泳|健身|瑜伽|骑行|攀岩",
    "manager": r"\b(?:manager|boss|supervisor|reports? to|reporting to)\b|领导|老板|上司|主管|导师|汇报",
    "doctor": r"\b(?:doctor|gp|dentist|physician)\b|医生|大夫",
    "bank": r"\b(?:bank with|banking|my bank|(?:checking|current|savings) account)\b|工资卡|开户",
}
_OF_TOOLS = {
    "database": "postgres(?:ql)? mysql mariadb sqlite mongo(?:db)? dynamodb oracle cockroachdb tidb supabase firebase",
    "browser tests": "cypress playwright selenium puppeteer webdriverio",
    "unit tests": "jest vitest mocha pytest unittest",
    "editor": "n?vim neovim emacs vs.?code sublime intellij pycharm webstorm zed helix (?<=to.)cursor",
    "ci": "jenkins circleci travis buildkite github.actions gitlab.ci teamcity",
    "code host": "github(?!.actions) gitlab(?!.ci) bitbucket gitea gitee",
    "hosting": "aws gcp google.cloud azure heroku vercel netlify hetzner digitalocean fly.io cloudflare 阿里云 腾讯云 华为云",
    "node packages": "npm yarn pnpm bun",
    "python packages": "pip poetry pipenv conda uv",
    "bundler": "webpack vite rollup esbuild",
    "linter": "eslint biome prettier flake8 pylint ruff",
    "front end": "react vue angular svelte jquery solidjs htmx",
    "back end": "django flask fastapi rails laravel nestjs spring.boot",
    "language": "python java kotlin golang rust ruby php typescript javascript scala elixir",
    "system": "windows macos linux ubuntu debian fedora nixos",
    "shell": "bash zsh nushell powershell",
    "containers": "docker podman kubernetes k8s nomad",
    "chat": "slack discord microsoft.teams mattermost zulip 钉钉 飞书 企业微信",
    "tracker": "jira trello asana youtrack 禅道",
    "cache": "redis memcached valkey",
    "queue": "kafka rabbitmq sqs rocketmq pulsar",
    "mail": "sendgrid postmark mailgun mailchimp",
    "payments": "stripe paddle paypal braintree adyen",
    "monitoring": "datadog grafana prometheus loki elk splunk new.relic",
    "notes": "notion obsidian evernote logseq roam onenote confluence 语雀 印象笔记",
    "browser": "chrome firefox safari",
    "design": "figma penpot photoshop",
}
_LIFE = {name: re.compile(pattern) for name, pattern in _OF_LIFE.items()}
_TOOL = re.compile("(?<![a-z])(?:{})(?![a-z])".format("|".join(f"({'|'.join(n.split())})" for n in _OF_TOOLS.values())))
_KIND_OF = dict(enumerate(_OF_TOOLS, 1))
_SOMEONE_ELSE = re.compile(
    r"\b(?:sister|brother|mother|mum|mom|father|dad|parents|son|daughter|wife|husband|friend|colleague|neighbou?r)\b"
    r"|[姐妹哥弟妈爸]|父母|儿子|女儿|老婆|老公|妻子|丈夫|(?<![男女])朋友|同事"
)
_SPEAKER = re.compile(r"\b(?:i|we|my|our|the (?:user|team))\b|我|咱|用户|团队")
_TIME = re.compile(r"last|next|week|month|year|today|yesterday|recently|just|.*[年月周天]|上个|下个|最近|刚刚?")
_NAMED_THING = re.compile(r"(?:my|our|the user's) (.{2,40}?) (?:is|are) |(?:我们?|用户)的(.{1,12}?)(?:是|叫|改成|换成)")
_LONGEST_QUESTION = 60
_WHEN = re.compile(r"\b(?:new|current|old)\b|现在|目前|新|已经")


@lru_cache(maxsize=20_000)
def tells_a_change(text: str) -> bool:
    return bool(_CHANGE.search(fold(text[:LONGEST_READ])))


@lru_cache(maxsize=20_000)
def subject_terms(text: str) -> frozenset[str]:
    """The terms that are left without the words that only say that, and when, something changed."""
    words = content_words(_CHANGE.sub(" ", fold(text[:LONGEST_READ])))
    return frozenset(stem(word) for word in words if len(word) > 1 and not _TIME.fullmatch(word))


@lru_cache(maxsize=20_000)
def of_life(text: str) -> frozenset[str]:
    """Each matter with whose it is, since my sister's move says nothing of mine. "My X is" names a matter too."""
    text = fold(text[:LONGEST_READ])
    found = {(name, match.start()) for name, pattern in _LIFE.items() if (match := pattern.search(text))}
    matters = {f"{name}/{_whose(text[:start])}" for name, start in found if name != "home" or not tools(text)}
    if named := _NAMED_THING.match(text):
        matters.add(" ".join(_WHEN.sub(" ", named[1] or named[2]).split()))
    return frozenset(matters)


@lru_cache(maxsize=20_000)
def tools(text: str) -> frozenset[tuple[str, str]]:
    """(kind, name) of each well-known tool in the text."""
    return frozenset((_KIND_OF[found.lastindex or 0], found[0]) for found in _TOOL.finditer(fold(text[:LONGEST_READ])))


def asked_about(query: str) -> frozenset[str]:
    """The matters of a short question about oneself, such as "where do I live"."""
    return of_life(query) if len(query) <= _LONGEST_QUESTION and _SPEAKER.search(fold(query)) else frozenset()


def _whose(before: str) -> str:
    if other := _SOMEONE_ELSE.search(before):
        return other[0]
    if _SPEAKER.search(before):
        return ""
    return next((word for word in content_words(_CHANGE.sub(" ", before)) if not _TIME.fullmatch(word)), "")
