"""Everyday requests on unrelated subjects. What makes all of these alike says nothing of a match."""

ENGLISH = """
could you explain how tides work
my neighbour's dog barks all night
who painted the ceiling of that chapel
I need a name for a bakery
is it safe to swim after a storm
please shorten this paragraph
where do swallows go in winter
the printer is making a strange noise
how many players are on a rugby team
tell me about the Bronze Age
which glue holds on leather
I'd like to learn the cello
why does bread go stale
can you draw a floor plan
help me plan a vegetable garden
what does a notary do
show me last year's exam questions
when was the telescope invented
my knee hurts on the stairs
find a poem about the sea
do cacti need fertiliser
I want to sell my old bicycle
what's the plot of that opera
is this mushroom edible
write a toast for a wedding
how do I get rust off a pan
the meeting room is too cold
are electric ferries common
give me three facts on volcanoes
what should I wear to a gallery opening
sort these numbers from small to large
our roof has started to leak
Summarises a court ruling for a reader without legal training.
Use this when the user wants to compare two chess openings.
Checks a knitting pattern and lists the yarn that it needs.
Questions about stars, planets and space travel.
""".strip().splitlines()

CHINESE = """
潮汐是怎么形成的
邻居家的狗整晚都在叫
这幅壁画是谁画的
帮我给面包店起个名字
暴雨过后游泳安全吗
请把这段话改短一点
燕子冬天飞到哪里去
打印机一直有怪声
橄榄球一队有几个人
给我讲讲青铜时代
粘皮革用什么胶水
我想学大提琴
馒头为什么会变硬
你能画一张户型图吗
帮我规划一下菜园
公证员是做什么的
看一下去年的考题
望远镜是什么时候发明的
我上楼梯膝盖疼
找一首写大海的诗
仙人掌需要施肥吗
我要把旧自行车卖掉
那出京剧讲的是什么
这种蘑菇能不能吃
写一段婚礼祝酒词
铁锅生锈了怎么办
会议室太冷了
电动渡轮现在多吗
说三个关于火山的知识
去看画展穿什么合适
把这些数字从小到大排好
我们家屋顶漏水了
为不懂法律的读者概括一份判决书。
当用户想比较两种象棋开局时使用。
检查毛衣图样，并列出所需的毛线。
关于恒星、行星和航天的问题。
""".strip().splitlines()

# Short requests that have the usual turns of phrase. Being like these is a matter of form, not of subject.
TURNS = """
I want a nap
I want to go fishing
I need some chalk
I'd like a kite
send me a riddle
give me a proverb
tell me a fable
show me a rainbow
get me a ladder
find me a pebble
make a snowman
draw a horse
hum a tune
please water the ferns
help me fold a crane
look up a constellation
check the oven
open the curtains
set up a tent
write a limerick
where is my scarf
where did the geese go
when does the sun set
how tall is a giraffe
how do I whistle
what is my zodiac sign
is it foggy
has the snow melted
can you juggle
do you have a hobby
I can't sleep
I lost my marbles
my tea is cold
the candle went out
good morning
hi there
all right
never mind
oh dear
see you
我要睡觉
我想去钓鱼
我需要粉笔
我要一个风筝
给我发个谜语
给我一句谚语
讲个寓言
让我看看彩虹
帮我拿个梯子
帮我找块石头
堆个雪人
画一匹马
哼个小曲
请给花浇水
帮我折个纸鹤
查一下星座
看一下烤箱
把窗帘拉开
搭个帐篷
写首打油诗
我的围巾在哪
大雁到哪了
太阳什么时候落山
长颈鹿有多高
怎么吹口哨
我的生肖是什么
起雾了吗
雪化了吗
你能变戏法吗
你有爱好吗
我睡不着
我的弹珠丢了
我的茶凉了
蜡烛灭了
早上好
在吗
好的
算了
哎呀
再见
""".strip().splitlines()
