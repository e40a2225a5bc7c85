"""Function words: they say nothing of a text's subject."""

_ENGLISH = """
a about above after again against all almost also always am an and another any anyone anything are aren't around as
at be because been before being below between both but by can can't cannot could couldn't did didn't do does doesn't
doing don't down during each either else enough even ever every few for from further get gets getting got had hadn't
has hasn't have haven't having he her here hers herself him himself his how however i i'd i'll i'm i've if in into is
isn't it its itself just let many may me might more most much must my myself neither never no nor not now of off on
once one only onto or other others our ours out over own per quite rather really same shall she should shouldn't since
so some someone something still such than that the their theirs them themselves then there these they they're thing
things this those though through to too under until up upon us very was wasn't we we're we've were weren't what when
where whether which while who whom whose why will with within without won't would wouldn't yet you you'd you'll you're
you've your yours yourself
"""
_CHINESE = """
的 了 着 过 地 得 吗 呢 吧 啊 呀 嘛 哦 啦 么 是 在 有 和 与 及 或 也 都 就 还 又 再 才 很 太 最 更 挺 真 不 没 别 把 被 给
对 从 到 向 跟 比 让 为 以 之 而 但 却 会 能 要 该 可 这 那 哪 我 你 他 她 它 谁 个 些 一 上 下 里 中 来 去 啥 所 只 于 其
我们 你们 他们 她们 它们 自己 这个 那个 这些 那些 这样 那样 这么 那么 这种 那种 这里 那里 什么 怎么 怎样 怎么样 为什么 哪里
哪些 多少 如何 一个 一些 一种 一下 一点 一样 一直 一定 没有 不是 不会 不要 不能 不再 就是 还是 只是 但是 可是 不过 而且 而是
或者 因为 所以 如果 虽然 然后 于是 已经 曾经 可以 可能 应该 必须 其实 真的 非常 比较 特别 有点 有些 关于 对于 时候 的话 东西
事情 是否 是不是 有没有 要不要 起来 出来 这件 件事 还有 并且 总是 只有 只要 所有 任何
"""

STOPWORDS = frozenset((_ENGLISH + _CHINESE).split())
