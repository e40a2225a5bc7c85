"""The words by which a card shows its matter, or that something changed. `matters.py` reads cards with them.

The index holds what they find, so a change here needs a migration that empties it, as `2-memory.sql` does.
"""

# The older state has ended.
ENDED = (
    r"\b(?:now|nowadays|these days|no longer|any ?more|instead|from now on|as of|moved|moving|relocated|switched"
    r"|switching|shifted|changed|migrated|replaced|upgraded|swapped|traded|quit|left|gave up|given up|stopped|dropped|ditched"
    r"|sold|joined|became|become|took (?:over|up)|taken (?:over|up)|promoted|renamed|retired|cancell?ed|postponed"
    r"|rescheduled|broke up|split up|divorced|graduated|died|passed away|last day)\b"
    r"|现在|如今|目前|不再|不.{1,6}了|别.{1,4}了|[今这]年起|改[用成为到了吃喝坐骑由]|[切换][成到用]|换号|搬[到去了家进回]|迁[到移]|跳槽"
    r"|转[到去行用岗向]|裸辞|辞[职了]|调[到去任]|离[职开]|入职|戒[了掉]|卖[了掉]|升[级职]|接手|分手|离婚|退休|弃用|放弃|推迟|毕业|去世|走了|结婚|领证"
)
# Something began, perhaps beside what was there: a new kettle replaces no card on the kitchen.
BEGAN = r"\b(?:new|started|bought|got|went|gone|adopted|accepted|settled|again)\b|已经|换了|买了|入手|新[的买]|开始|考上|[周月年]提了"

_JOBS = (
    "engineer|developer|programmer|teacher|nurse|doctor|designer|manager|student|analyst|accountant|lawyer|consultant"
    "|researcher|scientist|writer|editor|chef|driver|architect|professor|contractor"
)
_JOBS_ZH = (
    "工程师|程序员|老师|教师|护士|医生|设计师|经理|会计|律师|公务员|研究员|编辑|厨师|司机|销售|运营|前端|后端|产品|测试"
)
_PHONES = "samsung|oneplus|oppo|vivo|xiaomi|huawei|motorola|nokia"

# For each matter of a life: how a card tells of it, and how else a question asks for it.
# A question's words can be looser, since a wrong guess there only adds a card to one recall.
OF_LIFE = {
    "home": (
        r"\b(?:liv(?:e[sd]?|ing) (?:in|at|on|near|with)|(?:moved|moving|relocated) (?:back |out |over )?(?:to|into|house|from)"
        r"|(?:based|settled|residing|resides?) in|(?:my|our|home|new) address|home is"
        r"|(?:apartment|flat|house)(?: is)? (?:in|near|outside)|place is in"
        r"|(?<=\bi )live|emigrated|(?:bought|rent\w*|closed on) an? (?:\w+ )?(?:house|flat|apartment|place|room|condo))\b"
        r"|(?<![记抓不站守顶留稳挡拦入])住(?![院手口])|家在|安家|在.{2,4}生活|人在|搬[到去家进回]|定居|移居|移民|[我的家]地址|[租买][了的住].{0,8}房",
        r"\b(?:live|home|city|town|country|where am i)\b|城市|家乡",
    ),
    "work": (
        r"\b(?:work(?:s|ing)? (?:at|for|as|in)|(?:my|new|a|day) job|new (?:role|position)|employe[rd]|joined|hired|laid off"
        r"|resigned|retired|freelanc\w+|promoted|started at|(?:an|the|their) offer from|my last day|(?<=\bi )teach"
        rf"|(?:left|quit) (?:teaching|nursing)|(?:i am|i'm|is) (?:now )?an? (?:\w+ ){{0,2}}(?:{_JOBS}))\b"
        r"|上班|工作(?![流日区台表簿目])|跳槽|入职|离职|辞职|裸辞|调任|就职|任职|创业|被裁|转行|转岗|升职|退休|自由职业|加入了|报到|到岗|去了.{0,8}公司"
        rf"|[是当做].{{0,8}}(?:{_JOBS_ZH})(?:了|\W|$)|(?<![现正])在.{{2,8}}[当做](?![了过的饭菜])|是做.{{2,6}}的",
        r"\b(?:work|for a living|occupation|profession|career|role|company)\b|职业|职位|公司|单位|[干做]什么的",
    ),
    "study": (
        r"\b(?:stud(?:y|ies|ying)|majors?|enrolled|graduated|learning|attends?)\b|在读|读[研博书]|毕业|转学|上学|专业|[在改]学",
        r"\b(?:school|university)\b|学校|大学",
    ),
    "travel to work": (
        r"\b(?:commut\w+|cycle|(?:to|from) (?:work|the office))\b|通勤|[车铁路交]去?上下?班|改[骑坐]",
        None,
    ),
    "car": (
        r"\b(?:cars?|drives? an?|toyota|honda|tesla|ford|volvo|subaru|bmw|audi|mazda|kia|hyundai|nissan|volkswagen|vw"
        r"|mercedes|prius|civic|corolla)\b|[开买换卖].{0,6}车|[开买换提卖].{0,2}辆|[我的]车|特斯拉|比亚迪|丰田|本田|大众|宝马|奔驰|蔚来|电车",
        r"\bi drive\b",
    ),
    "phone": (
        rf"(?<![a-z])(?:(?:i|smart|cell)?phones?(?! number)|my mobile|android|pixel|galaxy|(?:an? |[用是换手了台] ?)(?:{_PHONES}))(?![a-z])"
        r"|手机(?!号)|安卓|(?:用|换|[台部]).{0,3}(?:华为|小米|红米|荣耀|三星|一加|魅族|苹果(?!电脑|笔记本))",
        None,
    ),
    "phone number": (
        r"\b(?:(?:my|phone|mobile|cell|new) number|(?:reach|call|text) me (?:on|at) \+?\d+)\b|手机号|电话号|电话是|新号码|换号",
        r"电话|号码|联系",
    ),
    "computer": (r"\b(?:laptops?|macbook|thinkpad)\b|电脑|笔记本", r"\bcomputer\b"),
    "partner": (
        r"\b(?:single|married|engaged|divorced|dating|broke up|split up|girlfriend|boyfriend|fiancee?|wedding|seeing someone"
        r"|(?:i|we)(?: have| are|'ve|'re)? separated(?! (?:the|a|my|our)\b)|my (?:husband|wife|partner)(?:'s name is| is called))\b"
        r"|单身|领证|结婚|离婚|分居|分手|订婚|恋爱|脱单|[男女]朋友|我的?(?:老公|老婆|丈夫|妻子|对象)(?:叫|是..?.?\W*$)",
        r"\b(?:seeing anyone|relationship|a partner|who is my (?:husband|wife|partner))\b|感情|婚姻|[有没]对象",
    ),
    "diet": (
        r"\b(?:vegan|vegetarian|pescatarian|keto|meat|steaks?|diet|(?:plant-based|gluten-free|dairy-free)|eat(?:s|ing)?"
        r"|having (?:fish|dairy))\b|吃素|素食|吃.{0,3}[肉辣]|无[肉辣]不欢|吃荤|荤素|饮食",
        r"\b(?:dietary|cook|restaurant|food|breakfast|lunch|dinner)\b|口味|忌口|餐厅|吃什么",
    ),
    "drink": (
        r"\b(?:coffee|espresso|latte|caffeine|decaf|tea|matcha)\b|咖啡(?![店馆厅])|茶|拿铁|[杯喝]美式",
        r"\bdrink\b|喝",
    ),
    "alcohol": (r"\b(?:alcohol|beers?|wine|sober|teetotal|drinking)\b|酒(?![店精])", None),
    "smoking": (r"\b(?:smok\w+|cigarettes?|vap(?:e|ing))\b|[抽吸戒]烟|烟戒", None),
    "exercise": (
        r"\b(?:gym|jog\w*|swim\w*|yoga|cycling|climbing|pilates|work(?:s|ing)? out|(?:go|took up|gave up) running"
        r"|i run (?:every|each|\d))\b|跑步|游泳|健身|瑜伽|骑行|攀岩",
        r"\b(?:exercise|sports?)\b|运动|锻炼",
    ),
    "manager": (
        r"\b(?:(?<!password )(?<!package )manager|boss|supervisor|reports? to|reporting to)\b|领导|老板|上司|主管|导师|汇报",
        None,
    ),
    "doctor": (r"\b(?:doctor|gp|dentist|physician)\b|医生|大夫", None),
    "bank": (r"\b(?:bank with|banking|my bank|(?:checking|current|savings) account)\b|工资卡|开户", None),
}

# For each kind of tool, its well-known names. One with a capital is an everyday word too, and counts only as a name.
OF_TOOLS = {
    "database": "postgres(?:ql)? mysql mariadb sqlite mongo(?:db)? dynamodb oracle cockroachdb tidb supabase firebase",
    "browser tests": "cypress playwright selenium puppeteer webdriverio",
    "unit tests": "jest vitest mocha pytest unittest",
    "editor": "n?vim neovim emacs vs.?code sublime intellij pycharm webstorm zed helix Cursor",
    "ci": "jenkins circleci travis buildkite github.actions gitlab.ci teamcity",
    "code host": "github(?!.actions) gitlab(?!.ci) bitbucket gitea gitee",
    "hosting": "aws gcp google.cloud azure heroku vercel netlify hetzner digitalocean fly.io cloudflare 阿里云 腾讯云 华为云",
    "node packages": "npm yarn pnpm bun",
    "python packages": "pip poetry pipenv conda uv",
    "bundler": "webpack vite rollup esbuild",
    "linter": "eslint biome prettier flake8 pylint ruff",
    "front end": "react vue angular svelte jquery solidjs htmx",
    "back end": "django flask fastapi rails laravel nestjs spring.boot",
    "language": "python java kotlin golang rust ruby php typescript javascript scala elixir Go Swift",
    "system": "windows macos linux ubuntu debian fedora nixos",
    "shell": "bash zsh nushell powershell Fish",
    "containers": "docker podman kubernetes k8s nomad",
    "chat": "slack discord Teams mattermost zulip 钉钉 飞书 企业微信",
    "tracker": "jira trello asana youtrack clickup Linear 禅道",
    "cache": "redis memcached valkey",
    "queue": "kafka rabbitmq sqs rocketmq pulsar",
    "mail": "sendgrid postmark mailgun mailchimp",
    "payments": "stripe paddle paypal braintree adyen",
    "monitoring": "datadog grafana prometheus loki elk splunk new.relic",
    "notes": "notion obsidian evernote logseq roam onenote confluence typora joplin Word Bear 语雀 印象笔记",
    "browser": "chrome firefox safari vivaldi Edge Brave Arc",
    "design": "figma penpot photoshop Sketch",
    "build": "maven gradle bazel cmake meson",
    "infrastructure": "terraform opentofu pulumi cloudformation ansible Puppet",
    "passwords": "lastpass bitwarden 1password keepass(?:xc)? dashlane",
    "music": "spotify apple.music youtube.music deezer Tidal 网易云 qq音乐",
    "calls": "google.meet webex Zoom 腾讯会议",
    "files": "dropbox google.drive onedrive nextcloud 百度网盘 坚果云",
    "tasks": "todoist ticktick omnifocus 滴答清单",
}
