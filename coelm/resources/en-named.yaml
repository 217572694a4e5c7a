# A constructicon of English. Copy this file, change it, and pass it as --inventory mine.yaml.
# The manual's page "Named constructions" explains the fields, and its page "Patterns" the patterns.
# The parser makes mistakes, so many entries have a second pattern that reads only the order of the words.
format_version: 1
about:
  license: apache-2.0

lists:
  # Small closed classes
  question-mark: "? ?? ??? ???? ?! !? ?!?"
  stop: "@question-mark . ! !! !!! ... ; :"
  negative: not n't no never nothing nobody none neither nor hardly scarcely barely rarely seldom without sooner only
  quote: "\" ' `` '' “ ” ‘ ’"
  subject-pronoun: i you he she it we they there one
  person-pronoun: me you him her us them everyone everybody someone somebody anyone anybody
  reflexive: myself yourself himself herself itself ourselves yourselves themselves oneself thyself themself
  wh: what who whom whose which when where why how
  wh-ever: whatever whoever whichever wherever whenever
  comparative: >-
    more less fewer better worse further farther sooner longer merrier bigger higher harder faster older cheaper
    bolder
  modal: will would shall should can could may might must ought 'll 'd ca wo sha
  auxiliary: "@modal be have do ai"
  possessive: my your his her its our their one thy
  determiner: "@possessive the a an this that these those some another every each"
  independent-possessive: mine yours his hers ours theirs thine
  inverting: so neither nor
  particle: up down out off in on away back over around round about along through apart aside together forward
  number: >-
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety
  month: january february march april may june july august september october november december
  time: >-
    second minute moment instant hour day night morning afternoon evening week weekend fortnight month season summer
    winter spring autumn year decade century age time while lifetime life youth childhood holiday vacation monday
    tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight semester retirement @month

  # Paths
  path: into onto toward towards through across off out past along down up around round over under underneath
  goal: "@path to from in on inside outside behind between beneath beyond above below among against upon"
  direction: >-
    away back home out off up down in over around round forward forwards backward backwards aside ahead along across
    through past here there inside outside upstairs downstairs abroad north south east west upward upwards downward
    downwards onward onwards somewhere anywhere nowhere everywhere elsewhere ashore aboard overboard closer nearer

  # Verbs
  motion: >-
    go come walk run move travel fly drive ride swim climb crawl creep jump leap hop skip roll slide slip fall rise
    sink drift float flow rush hurry dash race speed march stroll wander roam step stride stumble stagger limp sail
    cycle jog hike head return arrive flee escape retreat advance proceed pass cross descend ascend dive plunge
    tumble bounce glide sneak tiptoe trudge shuffle scramble scurry dart bolt gallop trot migrate emigrate commute
    journey spread pour stream swarm emerge relocate depart withdraw hasten storm wade soar swing spin
  moving: >-
    put place set lay bring take carry send throw toss fling hurl kick push pull drag draw shove move transfer ship
    deliver drop lift raise lower pour spill load insert stick slide slip roll drive lead guide escort remove blow
    sweep wipe brush knock haul tow pack stuff squeeze hang dump drain pump inject transport export import plant
    thrust shift chase steer usher fly walk pin tuck dip sprinkle spread scatter deposit withdraw extract eject expel
  placing: put place insert post paste write include add install store hide
  giving: >-
    give hand pass lend loan sell send mail post email e-mail fax text forward ship deliver offer promise grant award
    assign allocate allot owe pay repay feed serve show teach tell read sing write bring throw toss bequeath donate
    present return submit entrust lease rent slip wire issue explain describe announce report mention recommend
    introduce reveal whisper distribute supply provide convey dedicate yield cede transfer leave will
  telling: tell ask show teach remind inform assure convince warn promise notify advise persuade
  two-objects: >-
    @giving @telling buy get make bake cook build find fetch cost charge deny spare save wish pour leave earn win mix
    knit fix order allow refuse forgive envy
  making-or-getting: >-
    bake cook make build knit sew buy get find fetch order prepare pour fix draw paint write compose reserve book save
    pick bring brew carve design choose purchase secure rent cut fry boil grab knock mix roast weave
  naming: call name dub label term christen elect appoint declare pronounce crown brand make render nickname
  causing: make let get keep leave render turn drive set have
  judging: find consider think believe deem want like prefer imagine see hold suppose presume judge feel prove have
  linking: seem appear look sound feel smell taste remain stay keep prove
  becoming: become get grow turn go come fall
  changing: turn change transform convert develop evolve grow break split divide burst dissolve melt crumble smash
  not-moving: >-
    look stare gaze glance peer see talk speak think live stay sit stand lie wait work sleep listen read search argue
    worry laugh cry care agree depend rely happen occur exist remain appear be have know learn hear find say tell ask
    call write pay vary range differ benefit suffer result translate delve inquire enquire check cost last watch use
    fight preside quarrel puzzle ponder brood rule reign fret obsess change improve increase take
  contact: >-
    hack chop cut slash stab jab poke prod hit strike swing swat punch kick lash hammer pound beat bang tap dab pull
    tug yank push shove claw scratch scrape paw clutch grab grasp snatch catch pluck pick peck nibble gnaw chew bite
    sip suck lick nip snap tear rip rub wipe brush slice snip shoot fire swipe whack slap bat batter chip wrench heave
    strain munch puff lap dig scrub flail thrust fumble haul fan hew shot spit nudge stroke swig tore prodded
  covering: >-
    fill load cover stuff pack cram spray smear spread sprinkle splash spatter splatter shower flood pile heap stock
    coat line plaster daub dust strew litter decorate adorn deck drape wrap stack top soak drench saturate pave plant
    sow inject brush rub paint crowd clutter pepper dot stud blanket bombard garnish season stain streak festoon
    slather riddle wallpaper douse drizzle smother swamp bedeck lace carpet cake splotch jam infuse inundate crammed
    studded jammed
  preventing: >-
    prevent stop keep bar ban prohibit discourage deter dissuade restrain hinder block forbid preclude save spare
    enjoin inhibit disqualify exclude restrict protect hold estop
  perceiving: see hear watch feel notice observe overhear spot catch smell witness glimpse
  regarding: >-
    regard see view describe treat consider define recognize recognise identify characterize characterise portray
    depict perceive classify accept dismiss hail know interpret label cite list count brand praise denounce condemn
    rate rank acknowledge present designate name construe establish remember imagine picture categorize strike
  saying: >-
    say ask reply answer cry shout whisper exclaim add mutter murmur call continue remark observe explain insist
    declare demand inquire enquire return retort respond repeat snap sigh laugh scream yell growl write note warn
    admit argue think begin interrupt protest suggest gasp announce roar rejoin grumble plead urge agree stammer
  asking: >-
    ask wonder know tell see say explain decide determine understand remember forget learn find figure show check
    discuss consider guess imagine care matter question doubt depend inquire enquire investigate examine describe
    idea clue sure unsure certain uncertain clear unclear curious realize realise notice indicate specify recall
    advise confirm think believe discover reveal test predict hear look teach
  interrogative: >-
    ask wonder know tell explain decide determine inquire enquire idea clue sure unsure unclear curious question
  needing-object: have make do take get give put find use want need buy bring say like love enjoy keep see tell wear
  enabling: allow permit enable help force cause lead encourage compel oblige persuade inspire prompt urge push drive pressure train motivate require
  with-in: believe participate specialize engage succeed invest result deal indulge
  with-of: think consist dream hear approve dispose know
  with-with: >-
    deal agree disagree cope interfere comply compete meet bear contend dispense grapple identify mess part reckon side
    stick tamper toy
  with-to: >-
    listen belong refer respond reply object agree contribute amount apply react adapt relate lead adhere adjust allude
    answer appeal attend cater conform look occur resort stick subscribe succumb
  with-for: >-
    look wait pay ask search apply care hope call stand account prepare vote fight opt wish allow answer apologize
    bargain fend long provide root send settle vouch
  with-on: >-
    depend rely focus concentrate insist count agree decide comment work embark plan act bank border call dawn draw
    dwell frown grow hinge hit impose lean pick prey reflect seize settle stumble tell touch wait weigh
  with-about: think talk know care worry forget complain learn hear dream speak ask read wonder write argue set
  with-at: look stare laugh aim glance jump pick
  influencing: >-
    ask tell want expect allow permit force persuade convince urge encourage advise order invite require cause enable
    help teach remind warn beg need get like believe compel instruct authorize oblige lead inspire prompt forbid
  not-way: >-
    be have lose get go know change mend like love see explain describe consider mean block bar stand come look
    throw send keep want prefer defend protect alter understand say think
  not-coercing: >-
    look go come run get put fall enter turn translate pour invest channel throw take bring divide incorporate
    delve move settle be slip venture expand sink
  not-time-away: be have need want throw suck take stay live spend stand lie sit remain locate get keep put give send

  # Adjectives and nouns
  person: >-
    @person-pronoun @reflexive man woman child kid baby boy girl friend family mother father mom mum dad parent
    brother sister son daughter wife husband aunt uncle cousin niece nephew grandmother grandfather grandma grandpa
    grandson granddaughter grandchild neighbour neighbor guest customer client student teacher colleague boss team
    staff worker visitor patient doctor lawyer landlord girlfriend boyfriend partner people king queen crew class twin
    group prince princess lady gentleman person member employee kids twins couple bride fan reader buyer owner dog cat
    army troop soldier
  place: >-
    end close halt point level extent degree state condition life light bear market place position house room door
    floor ground table bed prison jail hospital school surface front side top bottom attention mind head lip mouth
    court line consideration congress yard laboratory address country city town
  not-given: >-
    rise way birth attention effect heed regard consideration weight place suit action case question subject matter
  made-for-someone: >-
    cake pie sandwich meal breakfast lunch dinner supper snack drink cup pot coffee tea cocktail salad soup omelette
    dress coat hat suit sweater bed toy card copy list playlist offer promise present gift bow visit loan reply answer
  not-made: >-
    name excuse argument case adjustment career conversation feel sense room way time allowance provision difference
    answer solution reputation thing life point decision choice apology arrangement exception respect use sympathy
  relational: picture photo portrait kind sort type part role life death name idea story image case son daughter wife
  result: >-
    open shut closed flat dry clean solid free loose smooth awake asleep dead empty full tight taut straight hoarse
    senseless unconscious silly sick crazy mad insane raw bare thin soft hard red green blue black white yellow pink
    purple brown grey gray golden orange sore wet stiff blind deaf numb sober short upright crisp threadbare ragged
  state: >-
    effect force being existence use disuse fashion favour favor power bloom flower swing focus view contact conflict
    ruin decay disrepair decline silence sleep coma trance shock debt trouble shape love control influence attack
    pressure scrutiny suspicion tear flame recession depression hiding remission labour labor bankruptcy
  fragments: piece bit shred death sleep dust tear ash powder pulp crisp smithereens splinter fragment exhaustion ribbon
  tough: >-
    easy hard difficult tough impossible simple tricky fun pleasant unpleasant awkward dangerous safe expensive cheap
    painful comfortable uncomfortable convenient interesting boring nice good great delightful exhausting challenging
    annoying enjoyable straightforward costly lovely exciting frustrating tiring pleasure joy pain nightmare breeze
  action: >-
    walk look glance peek rest break nap shower bath swim stroll ride seat step breath sip bite drink chat talk
    try go laugh smile sigh nod shrug wave kiss hug push pull kick shake cry shout scream groan speech lecture
    decision choice promise suggestion offer attempt effort mistake guess call visit claim comment statement remark
    complaint contribution recommendation move start stop bow leap jump dive turn tour trip listen think fight
    argument discussion conversation dream wash run knock squeeze tug answer reply apology announcement appearance
    request proposal payment purchase discovery observation assumption comparison presentation demonstration
    explanation description warning wish bet vow confession gasp chuckle grin wink stir rinse wipe scrub pause
  content: >-
    fact idea belief claim notion view news hope fear feeling impression possibility assumption suggestion theory
    thought argument conclusion evidence proof knowledge realization realisation rumour rumor sense sign suspicion
    hypothesis assertion contention conviction opinion principle proposition likelihood chance risk danger doubt
    ground statement announcement promise assurance expectation requirement observation allegation indication premise
  shell: >-
    thing point problem truth fact trouble reality question issue catch difference irony idea difficulty reason
    answer result upshot news snag worry downside
  people-adjective: >-
    rich poor wealthy needy homeless unemployed jobless elderly young aged sick ill dead living dying wounded injured
    blind deaf disabled weak strong powerful powerless brave meek innocent guilty faithful wicked righteous hungry
    oppressed privileged underprivileged vulnerable uninsured educated uneducated ignorant wise famous helpless
    destitute unborn fallen displaced bereaved gifted insane uninitiated lonely curious affluent infirm
  epithet: >-
    hell heck devil brute beast monster giant bear mountain slip wisp gem jewel peach angel saint fool idiot rascal
    scoundrel rogue villain wretch nightmare disaster mess joke whale whopper dream bitch bastard pig wreck dump
    hovel barn palace prince tyrant bully mouse ox bull bore beauty marvel miracle monstrosity shoebox toad oaf
    dragon rat cracker corker belter stinker apology excuse darling dear doll snake weasel hulk trainwreck
  quantity: "@time dollar pound euro mile foot metre meter inch kilometre point percent people page"
  judgment: pity shame wonder surprise mistake pleasure relief miracle secret coincidence idea honour honor crime
  expletive: hell heck devil fuck dickens deuce blazes

constructions:
  # Argument structure. A verb has at most one of these nine, and the first that fits is taken.
  - name: passive
    title: Passive
    meaning: Something undergoes an action, and whoever does it is left out or put in a phrase with "by".
    roles: {theme: what undergoes the action, verb: the action, agent: who does it, recipient: who receives the theme}
    group: argument-structure
    head: verb
    labels: [PASSIVE]
    patterns:
      - verb:[@two-objects & !@naming & upos="VERB"] -aux:pass-> *; verb -obj-> theme:*; verb ?-nsubj:pass-> recipient:*
      - verb:[@telling & upos="VERB"] -aux:pass-> *; verb -ccomp-> theme:*; verb -nsubj:pass-> recipient:[word!="it"]
      - verb:VERB -aux:pass-> *; verb -nsubj:pass|expl-> _dummy:it; verb -ccomp|csubj-> theme:*
      - verb:VERB -aux:pass-> *; verb ?-nsubj:pass-> theme:*
      - verb:[xpos="VBN" & deprel="acl|advcl"]; verb !-aux-> *; verb !-obj-> *; verb ?-nsubj:pass-> theme:*
      - verb:[xpos="VBN" & deprel="conj"]; _first:* -conj-> verb; _first -aux:pass-> *; verb !-obj|aux-> *; verb ?-nsubj:pass-> theme:*
      - verb:[xpos="VBN" & upos="VERB" & deprel="xcomp|appos|ccomp|acl:relcl"]; verb !-aux|obj|nsubj-> *; verb ?-nsubj:pass-> theme:*
      - verb:[xpos="VBN" & upos="VERB" & deprel="conj|root|parataxis" & !@motion]; verb !-aux|obj|nsubj|xcomp|ccomp-> *; verb ?-nsubj:pass-> theme:*
      - verb:[xpos="VBN" & upos="VERB" & deprel="acl"] -obj|xcomp-> _name:*; verb !-aux-> *; verb ?-nsubj:pass-> theme:*
    unless:
      - verb:supposed to
    links: verb ?-obl:agent-> agent:*
    examples: [The bridge was rebuilt., The thief was caught by a neighbour.]
    near_misses: [They have rebuilt the bridge.]
    foils: ["been > being", "was|is > has", "were|are > have", "be > have"]
    precision: 0.76
    recall: 0.9
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 12707, encyclopedia: 171426, fiction: 27253, government: 44863, law: 62593, science: 48762}

  - name: ditransitive
    title: Ditransitive
    meaning: Someone causes, or means to cause, someone else to receive a thing, a message or a request.
    roles: {agent: who gives, verb: how it is given, recipient: who receives, theme: what is given}
    group: argument-structure
    head: verb
    labels: [DITRAN]
    patterns:
      - verb:VERB -iobj-> recipient:*; verb -obj|ccomp-> theme:*
      - verb:VERB -obj-> recipient:*; verb -obj-> theme:[!@time & !@result]; recipient << theme; verb << recipient
      - verb:[@telling & upos="VERB"] -iobj|obj-> recipient:*; verb -ccomp|xcomp-> theme:*
      - verb:[@two-objects & upos="VERB"] recipient:@person-pronoun theme:([xpos="DT|PRP$|CD"] ADJ{0,3} [upos="NOUN" & !@time])
      - verb:[upos="VERB" & !@naming & !@judging] -obj|iobj-> recipient:* ; verb -obl:unmarked|xcomp-> theme:[upos="NOUN" & !@time]; theme -det-> a|an|some|another; theme !-cop|mark|case-> *; recipient << theme
      - verb:[@two-objects & upos="VERB"] recipient:(@determiner ADJ? NOUN) theme:([word="a|an|some|another"] ADJ{0,2} [upos="NOUN" & !@time & word!="lot|bit|little"])
      - verb:[lemma="tell|ask" & upos="VERB"] -iobj|obj-> recipient:*; verb -obl-> theme:*; theme -case-> about
      - verb:[@telling & upos="VERB"] recipient:@person-pronoun theme:([@wh | word="if|whether|that"] *) REST
      - verb:[@two-objects & upos="VERB" & deprel="acl:relcl"] -iobj-> recipient:*; theme:* -acl:relcl-> verb; verb !-xcomp-> *
      - verb:[lemma="take|cost" & upos="VERB"] recipient:@person-pronoun theme:NP@time
      - verb:[lemma="tell|ask|remind|inform|teach|show" & upos="VERB"] -iobj-> recipient:*; verb -advcl|obl-> theme:*; theme -mark|case|advmod-> if|whether|@wh|of|for
    unless:
      - verb:{make} @person-pronoun [xpos="DT|PRP$|JJ"] ADJ{0,3} [upos="NOUN" & !@made-for-someone] _after:[upos!="NOUN"]
    links: verb ?-nsubj-> agent:*
    examples: [He baked his aunt a pie., She told me that it was late., They promised the workers a bonus.]
    near_misses: [He baked a pie last week.]
    precision: 0.83
    recall: 0.84
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 4076, encyclopedia: 9358, fiction: 7580, government: 2274, law: 1316, science: 483}

  - name: passive-ditransitive
    title: Ditransitive in the passive
    meaning: Someone receives something, and the giver is left out or put in a phrase with "by".
    roles: {recipient: who receives, verb: how it is given, theme: what is given, agent: who gives}
    parent: ditransitive
    head: verb
    patterns:
      - verb:[@two-objects & !@naming & upos="VERB"] -aux:pass-> *; verb -obj-> theme:[!@time]; verb ?-nsubj:pass-> recipient:*
    links: verb ?-obl:agent-> agent:*
    examples: [She was given a book., They were offered a room by the manager.]
    near_misses: [The book was given to her.]
    foils: ["been > being", "was|is > does", "were|are > do"]
    precision: 0.9
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 66, encyclopedia: 1866, fiction: 136, government: 236, law: 463, science: 102}

  - name: caused-motion
    title: Caused motion
    meaning: Someone causes something to move along a path, even if the verb alone means no such thing.
    roles: {agent: who causes the motion, verb: how it is caused, theme: what moves, path: where it goes}
    group: argument-structure
    head: verb
    labels: [CAUS_MOT]
    patterns:
      - verb:[upos="VERB" & !@not-moving & !@changing] -obj-> theme:[word!="way"]; verb -obl-> path:[!@time & !@fragments]; path -case-> into|onto|off|out|across|past|down|toward|towards; theme << path
      - verb:[@moving & upos="VERB"] -obj-> theme:[!@action & word!="place|care|part"]; verb -obl-> path:[!@time & upos!="NUM"]; path -case-> @goal; theme << path
      - verb:[@moving & upos="VERB"] -obj-> theme:*; verb -advmod-> path:@direction
      - verb:[@giving & upos="VERB"] -obj-> theme:[!@not-given]; verb -obl-> path:[!@time]; path -case-> to
      - verb:[@moving & upos="VERB"] -obj-> theme:*; verb -compound:prt-> path:back|away|in|down|over|out|off|on|around|along; theme << path
      - verb:[upos="VERB" & !@not-moving & !@needing-object & !@giving] -obj-> theme:*; verb -obl-> path:[!@time & upos="NOUN"]; path -case-> through|up|over|onto; path -det-> the; theme << path
      - verb:[upos="VERB" & !@not-way] theme:(PRP$ way) path:[@goal | @direction] REST
      - verb:[upos="VERB" & !@not-moving & !@changing & !@judging & lemma!="do|make|pay|compare|prevent|keep|stop|protect"] -obj-> theme:[!@not-given]; verb -obl-> path:[!@time & !@fragments]; path -case-> to|from; theme << path
      - verb:[lemma="throw|toss|hurl|fling|place|put|set|leave|point|aim|shoot" & upos="VERB"] -obj-> theme:*; verb -obl-> path:[!@time & !@action & upos!="NUM"]; path -case-> at|in|on|under|behind; theme << path
      - verb:[lemma="get|let|keep|walk|run" & upos="VERB"] theme:NP path:[word="in|out|off|back|away|down|through|into|onto|home|inside|outside"]
      - verb:[@moving & upos="VERB"] theme:NP path:[@path | word="to"] _after:(DET|PRP$|NOUN|PROPN)
      - verb:[@giving & upos="VERB"] -obj-> theme:[!@not-given]; theme -nmod-> path:[!@time]; path -case-> to
      - verb:[@placing & upos="VERB"] -obj-> theme:*; verb -obl-> path:[!@time]; path -case-> in|on|under|at|inside; theme << path
      - verb:[lemma="put|place|insert|send|throw|pour" & upos="VERB"] -obj-> theme:*; theme -nmod-> path:[!@time]; path -case-> @goal
      - verb:[@moving & upos="VERB" & deprel="acl:relcl"] -obl-> path:[!@time]; path -case-> in|on|to|into; theme:* -acl-> verb; verb -nsubj-> _subject:[xpos!="WDT|WP"]; verb !-obj-> *
      - verb:[(@giving | lemma="call|get|keep|let") & upos="VERB"] -obj-> theme:*; verb -advmod|compound:prt-> path:back|along|away|home
      - verb:[lemma="refer|direct|invite|recommend|add|apply|attach" & upos="VERB"] -obj-> theme:*; verb -obl-> path:[!@time]; path -case-> to
    unless:
      - verb:{lead} the way
      - verb:[lemma="change|convert|reduce|increase|switch|limit|receive|obtain|secure|derive|earn|mean|need|have|hate|create"]
    links: verb ?-nsubj-> agent:*
    examples: [She blew the crumbs off the table., He sneezed the stamp off the envelope.]
    near_misses: [She ate the crumbs at the table.]
    foils: ["into|onto|to|off|toward|towards > during"]
    precision: 0.75
    recall: 0.73
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 4706, encyclopedia: 23990, fiction: 11522, government: 6372, law: 4929, science: 2322}

  - name: resultative
    title: Resultative
    meaning: Someone causes, allows or declares something to be in a new state, or to act.
    roles: {agent: who causes the change, verb: how it is caused, patient: what changes, result: "its new state, name or action"}
    group: argument-structure
    head: verb
    labels: [TRAN_RES]
    patterns:
      - verb:[upos="VERB" & !@judging] -obj|iobj-> patient:*; verb -xcomp-> result:ADJ
      - verb:[@naming & upos="VERB"] -obj|iobj-> patient:*; verb -xcomp-> result:*
      - verb:[@causing & upos="VERB" & lemma!="have"] -obj-> patient:*; verb -xcomp-> result:*
      - verb:[upos="VERB" & !@judging] -obj-> patient:*; verb -advmod|xcomp-> result:[@result & word!="hard|straight|short|free"]; patient << result
      - verb:[upos="VERB" & !@judging] -obj-> patient:*; verb -obl-> result:@fragments; result -case-> to|into
      - verb:[@changing & upos="VERB"] -obj-> patient:*; verb -obl-> result:*; result -case-> into
      - verb:[upos="VERB" & !@judging & !@linking] patient:(@determiner ADJ? NOUN{1,2}) result:[@result & upos!="VERB"] _after:(PUNCT|CCONJ|ADP|SCONJ)
      - verb:[@enabling & upos="VERB"] -obj|iobj-> patient:*; verb -xcomp-> result:VERB
      - verb:[lemma="have|get" & upos="VERB"] -obj-> patient:*; verb -xcomp-> result:VBN|VB; result !-mark-> *
      - verb:[upos="VERB" & !@moving & !@needing-object] -obj-> patient:*; verb -compound:prt-> result:up|out|off|down|open|together|apart; patient << result; verb << patient
      - verb:[@causing|@moving] -obj-> patient:*; verb -compound:prt|advmod-> result:together|apart
      - verb:[upos="VERB" & !@not-coercing] patient:NP result:(into VBG) REST
      - verb:[lemma="make|keep|leave|render" & upos="VERB"] patient:(PRP|@determiner ADJ? NOUN{1,2}) ADV? result:[upos="ADJ" & deprel!="amod"]
      - verb:[lemma="make" & upos="VERB"] patient:@person-pronoun result:([xpos="DT|PRP$|JJ"] ADJ{0,3} [upos="NOUN" & !@time])
      - verb:[lemma="change|convert|turn|reduce|raise|increase|switch|limit" & upos="VERB"] -obj-> patient:*; verb -obl-> result:*; result -case-> to
      - verb:[lemma="pick|set|dig|back|warm|knock|shut|turn|drop|pull|put" & upos="VERB"] patient:PRP result:up|off|together
    links: verb ?-nsubj-> agent:*
    examples: [They painted the gate green., She hammered the tin flat., The news made us happy.]
    near_misses: [They painted the green gate., I found the book dull.]
    precision: 0.86
    recall: 0.7
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 8483, encyclopedia: 14366, fiction: 7071, government: 4260, law: 2651, science: 1373}

  - name: intransitive-resultative
    title: Intransitive resultative
    meaning: Something comes into a new state.
    roles: {patient: what changes, verb: how it changes, result: its new state}
    group: argument-structure
    head: verb
    labels: [INTRAN_RES]
    patterns:
      - verb:[upos="VERB" & !@linking & !@judging & !@not-moving & !@influencing & lemma!="make|try|play|study" | lemma="get" & upos="VERB"] -xcomp-> result:ADJ; verb !-obj|iobj-> *; result !-cop|mark-> *
      - verb:[lemma="end|wind" & upos="VERB"] up result:[upos!="PUNCT"] REST; verb !-obj-> *
      - verb:{turn} out result:(to be|ADV? ADJ|DET) REST
      - verb:[lemma="get|go|turn|grow|fall" & upos="VERB"] ADV{0,2} result:[upos="ADJ" & deprel!="amod" & xpos!="JJR|JJS"] _after:[upos!="NOUN|ADJ|PROPN"]
      - verb:[lemma="grow|change|turn|evolve|develop|convert|switch" & upos="VERB"] -obl-> result:[upos="NOUN" & !@time]; result -case-> to; verb !-obj-> *
      - verb:[lemma="break|melt|clog|dry|freeze|wake|fall|burn|blow|wear|fill|heat|warm|cool|calm|swell|shrivel|clear|heal|sober|cheer|dress|gear|quiet" & upos="VERB"] result:[word="up|down|apart|out" & deprel="compound:prt"]; verb !-obj|obl-> *
      - verb:{become} -xcomp|obj-> result:*
      - verb:[upos="VERB" & !@linking & !@judging & !@not-moving] result:[@result & word!="hard|straight|short"] _after:(PUNCT|CCONJ|ADP|SCONJ|ADV); verb !-obj-> NOUN|PRON|PROPN
      - verb:[@changing & upos="VERB"] -obl-> result:*; result -case-> into; verb !-obj-> *
      - verb:[upos="VERB" & !@not-moving & lemma!="go|come"] result:([word="to|into"] @fragments); verb !-obj-> *
      - verb:[upos="VERB" & !@linking & !@judging & !@not-moving & !@needing-object] result:[word="open|shut|loose|free|solid|taut|dry|flat|apart"]; verb -nsubj-> _thing:NOUN|PRON|PROPN; result !-det-> *; verb !-obj-> [upos="NOUN|PRON|PROPN" & !@result & !@time]
      - verb:[lemma="get|turn" & upos="VERB"] result:(to be) REST
      - verb:[lemma="turn" & upos="VERB"] result:NUM
      - verb:[lemma="fall|come|get" & upos="VERB"] result:(in love|asleep|ill|true|together|to power|to life|to an end|into effect|into force|into being)
      - verb:[lemma="become" & upos="VERB"] (result:[upos="ADV|ADJ|DET|NOUN|PROPN|VERB"] REST)?
      - verb:[lemma="get|grow" & upos="VERB"] ADV? result:[xpos="JJR" & deprel!="amod"] _after:[upos!="NOUN|ADJ|PROPN|ADP"]
      - verb:[lemma="come|fall|go|get|sink|lapse|burst|slip" & upos="VERB"] -obl-> result:@state; result -case-> into|in|under|to; verb !-obj-> *
      - verb:[lemma="change|switch|grow|evolve|develop|turn" & upos!="NOUN"] (from [upos!="PUNCT"]{1,6})? result:([word="to|into" & upos="ADP"] [upos!="PRON|DET|PUNCT"]) REST; verb !-obj|aux:pass-> *
      - verb:[lemma="go" & upos="VERB"] ADV? result:wrong|bad|crazy|mad|missing|blind|bankrupt|broke|wild|sour|quiet|silent
      - verb:[lemma="come" & upos="VERB"] result:(to know|to believe|to think|to realize|to realise|to understand|to love|to be) REST
    unless:
      - verb:{get} rid|done
    links: verb ?-nsubj-> patient:*
    examples: [The pond froze solid., The door swung open., The vase smashed to pieces.]
    near_misses: [The pond looks solid.]
    precision: 0.73
    recall: 0.58
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 4484, encyclopedia: 13676, fiction: 4192, government: 1701, law: 1241, science: 864}

  - name: attributive
    title: Attributive
    meaning: Something is said to have a property, an identity or a place, or just to exist.
    roles: {theme: what is described, verb: the link, attribute: "what is said of it, unless it is just said to exist"}
    group: argument-structure
    head: verb
    labels: [ATTR]
    patterns:
      - verb:[deprel="cop"]; attribute:* -cop-> verb; attribute ?-nsubj|csubj-> theme:*
      - verb:[@linking & upos="VERB"] -xcomp-> attribute:[upos!="VERB"]; verb !-obj-> *; verb ?-nsubj-> theme:*
      - verb:[lemma="seem|look|sound|feel|appear|taste|smell" & upos="VERB"] (to PRP|more)? attribute:(as if|as though|like) REST; verb ?-nsubj-> theme:*
      - verb:[lemma="be" & deprel!="aux|cop"] {not}? attribute:[upos="SCONJ|ADJ|ADP" | xpos="TO" | @wh] REST; verb !-expl-> *; verb ?-nsubj-> theme:*
      - verb:[lemma="be" & deprel!="aux|cop"]; verb ?-nsubj-> theme:*
      - verb:[lemma="seem|appear" & upos="VERB"] -xcomp|ccomp|csubj-> attribute:*; verb ?-nsubj-> theme:*
    unless:
      - verb:{be} ADV|{not}{0,2} able|about to
    examples: [The soup is cold., She seems tired.]
    near_misses: [The soup is boiling over.]
    foils: ["is|was > does", "are|were > do"]
    precision: 0.96
    recall: 0.94
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 142523, encyclopedia: 107009, fiction: 76649, government: 31480, law: 35809, science: 25215}

  - name: intransitive-motion
    title: Intransitive motion
    meaning: Something moves along a path, even if the verb only names a sound or a manner.
    roles: {theme: what moves, verb: how it moves, path: where it goes}
    group: argument-structure
    head: verb
    labels: [INTRAN_MOT]
    patterns:
      - verb:[@motion & upos="VERB"] -obl-> path:[!@time & upos!="NUM"]; path -case-> [@goal & word!="in"]; verb !-obj|xcomp-> *
      - verb:[@motion & upos="VERB"] -advmod|compound:prt-> path:@direction; verb !-obj|xcomp-> *
      - verb:[upos="VERB" & !@not-moving] -obl-> path:[!@time]; path -case-> [@path & word!="under|up"]; verb !-obj|xcomp|ccomp-> *; verb << path
      - verb:[@motion & upos="VERB"] path:([word="up|down"] @determiner ADJ{0,2} NOUN)
      - verb:[upos="VERB" & lemma="get"] -obl-> path:*; path -case-> to|into|out|off|on|in; verb !-obj|xcomp-> *
      - verb:[lemma="arrive|land|come|go" & upos="VERB"] -obl-> path:[upos="NOUN|PROPN" & !@time]; path -case-> at|in; verb !-obj|xcomp-> *; verb << path
      - verb:[upos="VERB" & lemma="get"] path:@direction; verb !-obj|xcomp-> *
      - verb:[upos="VERB" & !@not-moving & !@needing-object] path:([word="up|down"] the NOUN); verb -nsubj-> _thing:NOUN
      - verb:[lemma="enter|reach|cross|approach|flee|exit" & upos="VERB"] -obj-> path:*
      - verb:[lemma="leave" & upos="VERB"] -obj-> path:[@place | upos="PROPN" | word="home|town|work"]; verb !-xcomp-> *
      - verb:[@motion & upos="VERB"] ADV? path:[word="to|from|into" & upos="ADP"] REST; verb !-obj-> *
      - verb:[lemma="sit|lie|pull|back|drop|turn" & upos="VERB"] path:[word="down|in|back|by|around|over|left|right" & deprel!="case"]; verb !-obj-> *
      - verb:[lemma="get" & upos="VERB"] path:(to|on|off|in|into) _after:[upos!="VERB|AUX"]; verb !-obj|xcomp-> *
      - verb:[lemma="leave|retire|escape|emerge|arise|recover" & upos="VERB"] ADV? path:(from NP); verb !-obj-> *
      - verb:[lemma="come|go|walk|drive|fly|move|head" & upos="VERB"] path:[word="in|by|overseas|inland|underground|together" & deprel!="case"]
    unless:
      - verb:{leave} [word="no|little|some|enough|ample|much|more"]? room
      - verb:[lemma="go|carry|move"] on _after:[upos="PUNCT|ADP|CCONJ|SCONJ" | xpos="VBG"]
    links: verb ?-nsubj-> theme:*
    examples: [A cart rattled down the lane., She went home., A bee buzzed into the kitchen.]
    near_misses: [She looked into the kitchen.]
    foils: ["into|onto|to|off|toward|towards > during"]
    precision: 0.84
    recall: 0.68
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 10563, encyclopedia: 31908, fiction: 20224, government: 3927, law: 3141, science: 1780}

  - name: transitive
    title: Transitive
    meaning: Someone acts on, has, senses, says, thinks, begins or tries something.
    roles: {agent: who acts, verb: the action, theme: "what it bears on: an object, a clause, or what follows the verb's own preposition"}
    group: argument-structure
    head: verb
    labels: [TRAN_S]
    patterns:
      - verb:VERB -obj|ccomp|iobj-> theme:*
      - verb:[upos="VERB" & lemma!="go|have|seem|appear|use|tend|happen|come"] -xcomp-> theme:*
      - verb:[upos="VERB" & deprel="acl:relcl" & !@motion] -nsubj-> _subject:[xpos!="WDT|WP"]; verb !-obl-> *; verb !-advmod-> @wh; theme:* -acl:relcl-> verb
      - verb:[@with-about & upos="VERB"] -obl-> theme:*; theme -case-> about
      - verb:[@with-on & upos="VERB"] ADV? on theme:(NP|[upos!="NUM|PUNCT|CCONJ"] REST)
      - verb:[@with-for & upos="VERB"] ADV? for theme:(NP|[upos!="NUM|PUNCT|CCONJ"] REST)
      - verb:[@with-to & upos="VERB"] ADV? to theme:(NP|[upos!="NUM|PUNCT|CCONJ"] REST)
      - verb:[@with-with & upos="VERB"] ADV? with theme:(NP|[upos!="NUM|PUNCT|CCONJ"] REST)
      - verb:[@with-of & upos="VERB"] ADV? of theme:(NP|[upos!="NUM|PUNCT|CCONJ"] REST)
      - verb:[@with-in & upos="VERB"] ADV? in theme:(NP|[upos!="NUM|PUNCT|CCONJ"] REST)
      - verb:[@with-at & upos="VERB"] (at|after|into|forward to) theme:(NP|[upos!="PUNCT|CCONJ"] REST)
      - verb:[@needing-object & upos="VERB" & (xpos!="VBN" | deprel!="case|mark|advcl|amod")]; verb !-xcomp|compound:prt-> *
      - verb:[xpos="VB" & deprel="acl" & !@motion & !@not-moving]; verb !-obl|compound:prt-> *; theme:[!@content & !@time] -acl-> verb
      - verb:[upos="VERB" & deprel="conj" & !@motion]; _first:VERB -conj-> verb; _first -obj-> theme:*; verb << theme
      - verb:[@asking & upos="VERB" & lemma!="look|matter|care"] theme:([@wh | word="if|whether|that"] *) REST
      - verb:[upos="VERB" & !@motion] [word="up|on|down|away" & deprel="compound:prt"] with|on|to theme:NP
      - verb:[upos="VERB" & deprel="acl:relcl" & !@motion & !@not-moving] -nsubj-> _subject:[xpos!="WDT|WP"]; verb !-advmod-> @wh; verb !-obl-> WDT|WP; theme:* -acl:relcl-> verb
      - verb:[upos="VERB" & !@motion] about theme:NP
      - _quality:[@tough & upos="ADJ"] to verb:[xpos="VB" & !@motion & word!="be|live|stay|sleep|wait|work|talk"] _after:(PUNCT|CCONJ|SCONJ)
      - verb:[lemma="include" & xpos="VBG" & deprel="case"]; theme:* -case-> verb
      - verb:[lemma="go|get|look|read" & upos="VERB"] through|over theme:NP
    unless:
      - verb:[lemma="wait|sleep|stay|last|pause|hesitate"] a|an ADJ? @time
      - verb:ought
      - verb:going to VB
      - verb:[word="following|according|pending" & deprel="case|mark"]
      - verb:[lemma="see|say|tell" & deprel="advcl|parataxis|csubj"]; verb !-obj|ccomp|iobj|xcomp-> *
      - verb:need not
      - verb:{have} ADV{0,2} VBN [upos="PRON|DET|ADP|SCONJ"]
      - verb:[deprel="amod"]
      - verb:{do} (much|very|really|pretty)? so|well|better|worse|fine|great
      - verb:{take} place|part
      - verb:[lemma="need|have|use"] to ADV? _action:VB; verb -xcomp-> _action
    links: verb ?-nsubj-> agent:*
    examples: [She wrote a letter., I think that he left.]
    near_misses: [The baby slept.]
    precision: 0.87
    recall: 0.92
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 205902, encyclopedia: 356932, fiction: 162792, government: 86505, law: 85433, science: 68593}

  - name: intransitive
    title: Intransitive
    meaning: Someone or something acts or exists, with no second party. A lone "do" stands for such an action.
    roles: {agent: who acts, verb: the action}
    group: argument-structure
    head: verb
    labels: [INTRAN_S]
    patterns:
      - verb:[upos="VERB" & deprel!="amod|case|compound|fixed|mark"] -nsubj|aux|obl|advmod|mark-> _other:*; verb !-xcomp-> *
      - verb:[upos="VERB" & deprel="root|conj" & xpos!="VBG|VBN"]; verb !-xcomp-> *
      - verb:[upos="VERB" & deprel="xcomp|advcl|conj|parataxis|ccomp|acl|csubj" & xpos!="VBN"]; verb !-xcomp-> *
      - verb:[upos="AUX" & lemma="do" & deprel!="aux"]
    unless:
      - the verb:following
      - as verb:follows
    links: verb ?-nsubj-> agent:*
    examples: [The baby slept., We sat by the fire.]
    near_misses: [She wrote a letter.]
    precision: 0.69
    recall: 0.72
    measured: Against the ASC Treebank's development set, on which the patterns were tuned.
    frequencies: {conversation: 51272, encyclopedia: 99830, fiction: 68000, government: 21355, law: 20023, science: 11826}

  # More argument structure
  - name: to-dative
    title: Dative with "to"
    meaning: Someone causes something to go to a recipient, who is named after "to".
    roles: {agent: who gives, verb: how it is given, theme: what is given, recipient: who receives}
    head: verb
    patterns:
      - verb:[@giving & upos="VERB"] -obj|nsubj:pass-> theme:[!@not-given]; verb -obl-> recipient:[!@place & !@time & upos!="NUM|ADJ"]; recipient -case-> to
      - verb:[@giving & upos="VERB" & lemma!="bring|return|issue|report|present"] -obj-> theme:[!@not-given]; theme -nmod-> recipient:[!@place & !@time & upos!="NUM"]; recipient -case-> to
    links: verb ?-nsubj-> agent:*
    examples: [She handed the keys to her brother., The prize was given to a student.]
    near_misses: [She walked to the station., That gave rise to a quarrel.]
    foils: ["to > at"]
    precision: 0.65
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 470, encyclopedia: 6162, fiction: 1732, government: 1803, law: 1704, science: 455}

  - name: for-dative
    title: Dative with "for"
    meaning: Someone makes or gets something that another person is to have.
    roles: {agent: who makes or gets it, verb: how, theme: what is made or got, recipient: who is to have it}
    head: verb
    patterns:
      - verb:[@making-or-getting & upos="VERB"] -obj|nsubj:pass-> theme:*; verb -obl-> recipient:@person; recipient -case-> for; verb !-xcomp|compound:prt-> *; verb << recipient
      - verb:[@making-or-getting & upos="VERB"] -obj-> theme:*; theme -nmod-> recipient:@person; recipient -case-> for; verb !-xcomp-> *
      - verb:[lemma="bake|cook|knit|sew|buy|fetch|pour|brew|carve|order|reserve|book" & upos="VERB"] theme:NP for recipient:([upos="PROPN|PRON" & deprel!="nmod:poss|compound|amod"])
    unless:
      - verb:[lemma="make|get|find"] -obj|nsubj:pass-> [@not-made]
      - verb:{make} sense|it|room|way|time|allowance|provision
      - verb:{make}|{find}|{get}|{write}|{choose}|{save} ...{1,6} for * to VB
      - verb:made for
      - verb:{make} the|this|that
      - verb:[lemma="tell|ask" & upos="VERB"] -iobj|obj-> recipient:*; verb -obl-> theme:*; theme -case-> about
    links: verb ?-nsubj-> agent:*
    examples: [He baked a pie for his aunt., I bought a scarf for her.]
    near_misses: [He baked the pie for an hour.]
    foils: ["for > to"]
    precision: 0.7
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 116, encyclopedia: 128, fiction: 147, government: 55, law: 14, science: 3}

  - name: way
    title: The way-construction
    meaning: Someone moves along a path, often against resistance, by means of the verb's action.
    roles: {mover: who moves, verb: the means or manner, path: where they go}
    head: verb
    patterns:
      - verb:[upos="VERB" & !@not-way] PRP$ ADJ? way ADV? path:PP; path -case-> @goal
      - verb:[upos="VERB" & !@not-way] PRP$ ADJ? way ADV? path:[@goal | @direction] REST
      - verb:[upos="NOUN|ADJ" & !@not-way & !@time] PRP$ way path:[@path | word="to"] REST
      - verb:[lemma="make|wend|pick|force|fight|work|thread|grope|push"] PRP$ ADJ? way
    links: verb ?-nsubj-> mover:*
    examples: [She elbowed her way out., He talked his way into the club., They made their way slowly to the door.]
    near_misses: [He changed his way of life., She lost her way in the woods., I am on my way to work.]
    foils: ["my|our|your > his", "his|her|their|its > your"]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 41, encyclopedia: 228, fiction: 187, government: 35, law: 10, science: 1}

  - name: conative
    title: Conative
    meaning: Someone directs an action at something, again and again or without sure effect.
    roles: {agent: who acts, verb: the action, target: what it is aimed at}
    head: verb
    patterns:
      - verb:[@contact & upos="VERB"] (away|out|back)? ADV? at target:NP
      - verb:[@contact & upos="VERB"] (away|out|back)? ADV? at target:(PRP|DT|PRP$)
      - verb:[@contact & xpos="NNS|JJ"] ADV? at target:(PRP|DT|PRP$); verb !-det|amod|nmod:poss|nummod|case-> *
      - verb:[upos="VERB" & !@motion & !@not-moving] away at target:NP
    unless:
      - verb:* ...{0,2} at ...{0,2} [@time | word="least|once|all|first|last|end|point|rate|level|o'clock" | upos="NUM"]
      - verb:VBN -aux:pass-> *
    links: verb ?-nsubj-> agent:*
    examples: [He hacked at the log., The child tugged impatiently at her sleeve.]
    near_misses: [He looked at the log., The bell struck at six.]
    foils: ["at > to"]
    precision: 0.8
    recall: 0.8
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 23, encyclopedia: 125, fiction: 150, government: 18, law: 5, science: 3}

  - name: causative-with
    title: Filling or covering "with"
    meaning: Someone changes a place or a container by putting something all over it or into it.
    roles: {agent: who acts, verb: how, place: what is filled or covered, stuff: what it is filled or covered with}
    head: verb
    patterns:
      - verb:[@covering & upos="VERB"] -obl-> stuff:*; stuff -case-> with; verb -obj|nsubj:pass-> place:*
      - verb:[@covering & upos="VERB"] -obj-> place:*; place -nmod-> stuff:*; stuff -case-> with
      - verb:[@covering & xpos="VBN|JJ"] with stuff:NP
      - verb:[@covering & upos="VERB"] place:NP (up|high|full)? with stuff:* REST
    links: verb ?-nsubj-> agent:*
    examples: [They filled the cart with hay., The wall was sprayed with paint.]
    near_misses: [They pushed the cart with care.]
    foils: ["with > by"]
    precision: 0.8
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 77, encyclopedia: 798, fiction: 606, government: 78, law: 38, science: 199}

  - name: into-causative
    title: The into-causative
    meaning: Someone gets another person to do something by pressure, persuasion or a trick.
    roles: {causer: who exerts the pressure, verb: the means, causee: who gives in, action: what they then do}
    head: verb
    patterns:
      - verb:[xpos="VBN|JJ" & !@not-coercing] (by causer:NP)? into not? ADV? action:VBG REST; verb ?-nsubj-> causee:*
      - verb:[upos="VERB" & !@not-coercing] causee:NP into not? ADV? action:[xpos="VBG" | word=".*ing" & deprel!="compound|amod|obl|nmod"] REST; verb ?-nsubj-> causer:*
      - verb:[upos="VERB" & !@not-coercing] causee:[upos!="VERB|PUNCT|ADP"]{1,5} into not? ADV? action:VBG REST; verb ?-nsubj-> causer:*
      - verb:[upos="VERB" & !@not-coercing] causee:@person-pronoun into action:[word=".*ing" & word!="nothing|something|anything|hiding|being"] REST; verb ?-nsubj-> causer:*
    unless:
      - verb:* ...{0,5} into [word="being" | deprel="amod|compound"] PUNCT|NOUN
    examples: [We talked her into staying., He was tricked into signing the form.]
    near_misses: [We looked into buying a house., They put money into the building.]
    foils: ["into > onto"]
    precision: 0.85
    recall: 0.85
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 20, encyclopedia: 122, fiction: 24, government: 7, law: 7, science: 5}

  - name: time-away
    title: The time-away construction
    meaning: Someone uses up a whole stretch of time in an activity, often wastefully or with relish.
    roles: {agent: who acts, verb: the activity, time: the time that is used up}
    head: verb
    patterns:
      - verb:[upos="VERB|NOUN" & !@not-time-away] time:([upos="DET|ADJ" | xpos="PRP$" | word="half|most|of"]{1,5} NOUN? @time) away
      - verb:[upos="VERB" & !@not-time-away] away time:([upos="DET|ADJ|NUM" & word!="a" | xpos="PRP$"]{0,1} [upos="DET|ADJ" | xpos="PRP$"]{1,3} @time)
    unless:
      - verb:* away last|next|this @time
      - verb:* away the moment|next|minute
      - verb:* ...{0,6} away to
      - verb:* away ...{0,3} @time NOUN
      - verb:[deprel="nsubj|obj|obl|nmod" & upos="NOUN"]
      - verb:* ...{0,6} away from
      - verb:[@motion | lemma="pass|give|put|throw|send|turn|look"] away
    links: verb ?-nsubj-> agent:*
    examples: [They danced the night away., He slept the whole afternoon away.]
    near_misses: [The exam is a week away., They took the chair away.]
    foils: ["away > off"]
    precision: 0.87
    recall: 0.7
    measured: Model-labelled, on 15 random matches and 20 new sentences.
    frequencies: {conversation: 1, fiction: 14}

  - name: get-passive
    title: The get-passive
    meaning: Something happens to the subject, often by bad or good luck.
    parent: passive
    roles: {theme: whom it happens to, verb: what happens}
    head: verb
    patterns:
      - auxiliary:{get} ADV? verb:[xpos="VBN|VBD" & word!="rid|used|tired|bored|excited|interested|got|started|scared|worried"]
      - verb:VERB -aux:pass-> {get}
    links: verb ?-nsubj-> theme:*
    examples: [He got fired., Our flight keeps getting delayed.]
    near_misses: [He got a letter., We got rid of it.]
    foils: ["got > did", "get > do", "gets > does"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 1094, encyclopedia: 266, fiction: 130, government: 26, law: 6, science: 16}

  - name: verb-particle
    title: Phrasal verb
    meaning: A verb and the particle after it have one meaning together.
    roles: {verb: the verb, particle: the particle, object: what is acted on}
    head: verb
    patterns:
      - verb:VERB particle:[xpos="RP" | deprel="compound:prt"]
      - verb:[upos="VERB" & !@motion & lemma!="be"] particle:[word="up|out|off|down|away" & deprel="advmod"]
    unless:
      - verb:* up to NUM
    links: verb ?-obj-> object:*
    examples: [She gave up., He picked up the phone.]
    near_misses: [He picked the phone up., She sat on the bench.]
    precision: 0.85
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 8266, encyclopedia: 14516, fiction: 10959, government: 2536, law: 2315, science: 969}

  - name: split-particle
    title: Split phrasal verb
    meaning: A verb and its particle have one meaning, and the object, often already known, stands between them.
    roles: {verb: the verb, object: what is acted on, particle: the particle}
    head: verb
    patterns:
      - verb:VERB -compound:prt-> particle:*; verb -obj|iobj-> object:*; verb << object; object << particle
      - verb:[upos="VERB" & lemma!="be|have"] object:NP particle:[word="up|out|off|down|away|back|aside|apart" & deprel!="case"]
      - verb:[upos="VERB" & lemma!="be|have"] object:(PRP|@determiner ADJ? NOUN{1,2}) particle:[@particle & word!="about|together"] _after:(PUNCT|CCONJ)
    unless:
      - verb:* ...{1,4} in|on DT|PRP$|CD
      - verb:* PRP$ way
    examples: [He picked the phone up., Please turn it off.]
    near_misses: [He picked up the phone.]
    precision: 0.75
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 3803, encyclopedia: 2558, fiction: 2726, government: 336, law: 195, science: 87}

  - name: make-causative
    title: Causative with a bare infinitive
    meaning: Someone makes or lets another do something.
    roles: {causer: who causes or allows it, verb: the kind of causing, causee: who acts, action: what they do}
    head: verb
    patterns:
      - verb:[lemma="make|let|have" & upos="VERB"] -obj-> causee:*; verb -xcomp|ccomp-> action:VB; action !-mark|aux-> *
      - verb:{make}|{let} causee:NP ADV? action:VB|VBP REST
      - verb:{make}|{let} causee:(me|him|them|us|her|you|it) ADV? action:VB|VBP REST
      - verb:[lemma="have" & upos="VERB"] causee:NP action:VB REST
    unless:
      - verb:let 's
      - <s> PUNCT? verb:let us
      - verb:{make} sure|certain
    links: verb ?-nsubj-> causer:*
    examples: [She made him wait., They let the children play outside.]
    near_misses: [She made him a cake., Let's go.]
    foils: ["made > forced", "make|let > force", "makes > forces", "making > forcing"]
    precision: 0.95
    recall: 0.85
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2383, encyclopedia: 1082, fiction: 2093, government: 538, law: 96, science: 126}

  - name: have-something-done
    title: Having something done
    meaning: Someone arranges for something to be done by another, or suffers it.
    roles: {verb: have or get, theme: what it is done to, action: what is done}
    head: verb
    patterns:
      - verb:[lemma="have|get" & upos="VERB"] -obj-> theme:*; verb -xcomp|ccomp-> action:VBN; action !-aux|mark-> *
      - verb:[lemma="have|get" & upos="VERB"] theme:(it|them|this|that|these|@determiner ADJ{0,2} NOUN{1,3}) ADV? action:[xpos="VBN|VBD" & upos="VERB" & deprel!="amod" & word!="left|had|got|was"] REST
      - verb:{have}|{get} theme:(@determiner ADJ{0,2} NOUN{1,3}) ADV? action:VBN; verb -nsubj-> _subject:*
    unless:
      - verb:* ...{1,5} called|named|required|known|based|involved
    examples: [I had my hair cut., We must get the roof repaired.]
    near_misses: [I have cut my hair.]
    precision: 0.6
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 364, encyclopedia: 658, fiction: 398, government: 131, law: 173, science: 38}

  - name: prevent-from
    title: Preventing "from"
    meaning: Something keeps someone from doing something.
    roles: {verb: the kind of preventing, causee: who is held back, action: what does not happen}
    head: verb
    patterns:
      - verb:[@preventing & upos!="NOUN"] causee:[upos!="PUNCT" & word!="from"]{0,9} from ADV? action:[xpos="VBG" & deprel!="amod"] REST
    examples: [The rain kept us from leaving., He was barred from entering the club.]
    near_misses: [She kept a letter from home.]
    foils: ["from > to"]
    precision: 1.0
    recall: 0.85
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 62, encyclopedia: 701, fiction: 154, government: 211, law: 461, science: 51}

  - name: perception-complement
    title: Seeing someone do something
    meaning: Someone perceives an event directly, as a whole or in its course.
    roles: {verb: the sense, actor: who is perceived, action: what they do}
    head: verb
    patterns:
      - verb:[@perceiving & upos="VERB"] -obj-> actor:*; verb -xcomp|ccomp-> action:VB|VBG; action !-mark|aux-> *
      - verb:[@perceiving & upos="VERB"] actor:NP ADV? action:[xpos="VB|VBG" & upos="VERB"] REST
      - verb:[@perceiving & upos="VERB"] actor:(me|him|them|us|her|someone|somebody|something) ADV? action:[xpos="VB|VBG|VBP" & upos="VERB"] REST
      - verb:[@perceiving & (xpos="VBD|VBN" | lemma="watch|hear")] actor:(@determiner ADJ{0,2} NOUN{1,2}) ADV? action:[xpos="VB|VBG|VBP" & upos="VERB"] REST
    examples: [I saw him leave., We heard the children singing.]
    near_misses: [I saw that he had left.]
    foils: ["saw|heard|watched|felt > wanted", "see|hear|watch|feel > want"]
    precision: 0.8
    recall: 0.7
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 1493, encyclopedia: 572, fiction: 1076, government: 67, law: 14, science: 11}

  - name: object-infinitive
    title: Object with an infinitive
    meaning: Someone wants, asks, allows, causes or believes another to do or be something.
    roles: {verb: the attitude or influence, actor: who is to act, action: what they are to do}
    head: verb
    patterns:
      - verb:[upos="VERB" & lemma!="have|use|take|make|find|do|give"] -obj|iobj-> actor:*; verb -xcomp-> action:*; action -mark-> to; actor << action; verb << actor
      - verb:[@influencing & upos="VERB"] actor:NP not? to ADV? action:VB REST
    examples: [She asked him to leave., I want you to know the truth.]
    near_misses: [She wanted to leave.]
    foils: ["to > for"]
    precision: 0.95
    recall: 0.85
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 1083, encyclopedia: 8774, fiction: 2725, government: 2449, law: 2098, science: 802}

  - name: as-predicative
    title: The as-predicative
    meaning: Someone regards or presents something as being of a certain kind.
    roles: {verb: the way of regarding, theme: what is regarded, attribute: what it is taken to be}
    head: verb
    patterns:
      - verb:[@regarding & upos="VERB"] -obl|advcl|xcomp-> attribute:[upos!="VERB" & word!="well|result|whole"]; attribute -case|mark-> as; attribute !-nsubj-> *; verb << attribute; verb ?-obj|nsubj:pass-> theme:*
      - verb:[@regarding & upos="VERB"] theme:NP? as attribute:[upos="DET|ADJ|NOUN|PROPN" | xpos="PRP$"] REST
      - verb:{think}|{speak}|{look}|{refer} of|upon|on|to theme:[upos!="PUNCT|VERB|SCONJ"]{0,4} as attribute:[upos="DET|ADJ|NOUN|PROPN" | xpos="PRP$"] REST
    examples: [They regard him as a friend., The plan was described as reckless.]
    near_misses: [They saw him as he was leaving.]
    foils: ["as > than"]
    precision: 0.95
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 437, encyclopedia: 10416, fiction: 610, government: 560, law: 1133, science: 923}

  - name: light-verb
    title: Light verb
    meaning: A noun names the action, and the verb adds little but tense.
    roles: {verb: the light verb, action: the noun that names the action}
    head: verb
    patterns:
      - verb:[lemma="take|have|give|make" & upos="VERB"] -obj-> action:@action; action -det-> a|an|another
      - verb:{take}|{have}|{give}|{make} a|an|another ADJ{0,2} action:@action _after:[upos!="NOUN"]
    examples: [We took a walk., She gave the door a push., They made a quick decision.]
    near_misses: [We took a taxi.]
    foils: ["take|make > do", "took|made > did"]
    precision: 0.75
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 649, encyclopedia: 894, fiction: 631, government: 115, law: 83, science: 48}

  - name: reflexive
    title: Reflexive
    meaning: Someone's action comes back to themselves.
    roles: {agent: who acts, verb: the action, self: the same person as its object}
    head: verb
    patterns:
      - verb:[upos="VERB" & lemma!="be"] self:@reflexive
      - verb:VERB -obj|iobj-> self:@reflexive
    links: verb ?-nsubj-> agent:*
    examples: [She hurt herself., They introduced themselves.]
    near_misses: [The queen herself came.]
    foils: ["himself|herself|itself|myself > themselves", "themselves|ourselves|yourself > himself"]
    precision: 1.0
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 573, encyclopedia: 2225, fiction: 4481, government: 919, law: 419, science: 52}

  - name: reciprocal
    title: Reciprocal
    meaning: Each of several does to the others what they do in turn.
    roles: {parties: the same people again}
    patterns:
      - parties:(each other|one another)
    examples: [They helped each other., We wrote to one another.]
    near_misses: [Each of the others left.]
    foils: ["each other > every other", "one another > each another"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 295, encyclopedia: 768, fiction: 567, government: 186, law: 65, science: 110}

  - name: seem-to
    title: Raising with "seem"
    meaning: The speaker says how sure, how usual or how accidental it is that the subject does something.
    roles: {verb: the speaker's qualification, action: what the subject does}
    head: verb
    patterns:
      - verb:({seem}|{appear}|{tend}|{happen}|{turn} out) (to PRON)? ADV|{not}{0,2} to ADV? action:[upos="VERB|AUX" & deprel!="amod"] REST
    examples: [She seems to know., It turned out to be false.]
    near_misses: ["What happened to the car?"]
    foils: ["to > for"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 1104, encyclopedia: 1524, fiction: 1777, government: 597, law: 583, science: 688}

  - name: go-and-verb
    title: Go and do
    meaning: Two verbs joined by "and" name one action, which the first only sets off.
    roles: {verb: the verb that sets it off, action: the main action}
    head: verb
    patterns:
      - verb:go|come|try|went|gone|goes ahead? and action:[upos="VERB" & lemma!="go|come" & deprel!="amod"] REST
      - verb:go|come|try and action:[upos="NOUN" & lemma!="go|error"] REST
    examples: [Go and see who it is., I will try and stop him.]
    near_misses: [Fashions come and go.]
    foils: ["and > but"]
    precision: 0.9
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 200, encyclopedia: 64, fiction: 480, government: 6, law: 7, science: 1}

  - name: spend-time-doing
    title: Spending time doing
    meaning: Someone uses a stretch of time for an activity.
    roles: {verb: spend or waste, time: the time, action: the activity}
    head: verb
    patterns:
      - verb:{spend}|{waste} time:([upos!="PUNCT|VERB"]{0,6} @time) [upos!="PUNCT|VERB|SCONJ|CCONJ"]{0,5} action:[xpos="VBG" & deprel!="amod"] REST
      - time:@time ...{0,3} verb:{spend}|{waste} ADV? action:VBG REST
      - verb:[lemma="spend|waste" & upos="VERB"] time:[upos!="PUNCT|VERB|SCONJ|CCONJ|SYM" & word!="on|in|for|money|dollars"]{1,7} action:[xpos="VBG" & deprel!="amod|case"] REST
      - verb:{spend}|{waste} time:([upos!="PUNCT|VERB"]{0,4} @time) action:[word=".*ing" & !@time] REST
    examples: [She spent hours reading., Don't waste your time arguing with him.]
    near_misses: [She spent ten dollars on a book.]
    foils: ["spent > cost", "spend > cost"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 61, encyclopedia: 348, fiction: 38, government: 15, law: 1, science: 9}

  - name: take-time-to
    title: It takes time to
    meaning: An action needs so much time or effort.
    roles: {cost: the time or effort, action: what needs it}
    patterns:
      - it [upos="AUX|ADV|PART" | word="going"]{0,4} {take} cost:[upos!="PUNCT|VERB|SCONJ" & word!="place"]{1,9} to ADV? action:[xpos="VB" & deprel!="amod"] REST
      - cost:(how [word="long|much|many"] NOUN?) ...{0,2} it AUX? {take} ...{0,4} to action:VB REST
    examples: [It took us an hour to get there., It takes courage to say no.]
    near_misses: [He took a bus to get there.]
    foils: ["took > spent", "take > spend", "takes > spends"]
    precision: 1.0
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 106, encyclopedia: 102, fiction: 43, government: 22, law: 8, science: 11}

  # Clauses
  - name: conditional
    title: Conditional
    meaning: One thing holds or happens on the condition that another does.
    roles: {condition: what is supposed, consequence: what then follows}
    head: consequence
    labels: [Conditional*]
    patterns:
      - marker:if|unless; condition:* -mark-> marker; consequence:* -advcl-> condition; condition !-mark-> as
      - marker:if|unless; condition:[deprel!="ccomp|csubj"] -mark-> marker; consequence:* -*-> condition; condition !-mark-> as
      - _auxiliary:had|should @subject-pronoun|anyone; condition:[deprel="advcl"] -aux-> _auxiliary; consequence:* -advcl-> condition; condition !-mark-> *
    unless:
      - consequence:[lemma="wonder|know|ask|see|check|sure|determine"] ...{0,2} marker:if
    examples: ["If it rains, we will stay at home.", I won't go unless you come too.]
    near_misses: [I wonder if it will rain., He acts as if he owned it.]
    precision: 0.94
    recall: 0.94
    measured: Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.
    frequencies: {conversation: 4053, encyclopedia: 3596, fiction: 5937, government: 3057, law: 4316, science: 1294}

  - name: existential
    title: Existential
    meaning: Something is said to exist or to be present.
    roles: {verb: the verb of being, pivot: what there is}
    head: verb
    labels: [Existential*]
    patterns:
      - there:there; verb:[lemma="be|exist"] -expl-> there
      - EX [upos="AUX|ADV|PART" | lemma="seem|appear|go|use|have"]{0,4} verb:{be}
      - verb:{be} n't? EX
      - verb:[lemma="exist" & deprel!="amod" & upos="VERB"]
    links: verb ?-nsubj-> pivot:*
    examples: [There is a fly in my soup., "Are there any questions?"]
    near_misses: [She lives there.]
    foils: ["there is > there are", "there are > there is", "there was > there were", "there were > there was"]
    precision: 0.98
    recall: 0.96
    measured: Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.
    frequencies: {conversation: 5924, encyclopedia: 6698, fiction: 6177, government: 3302, law: 3751, science: 1887}

  - name: polar-question
    title: Yes-no question
    meaning: The speaker asks whether something is so.
    roles: {auxiliary: the verb that comes first, subject: what is asked about}
    head: auxiliary
    labels: [Interrogative-Polar-Direct]
    patterns:
      - <s> [upos="PUNCT|CCONJ|INTJ|ADV|NUM|X" & !@wh]{0,3} auxiliary:[@auxiliary & xpos!="VBG|VBN"] n't? subject:(SUBJ|DET [upos="ADJ|NOUN|PROPN"]{1,3}|*) ...{0,70} _mark:@question-mark
      - _before:[word=",|-|--" | word=":" | upos="CCONJ" | @quote] auxiliary:[@auxiliary & xpos!="VBG|VBN"] n't? subject:(SUBJ|[upos="PRON|DET|PROPN"]) [upos!="PUNCT"] ...{0,40} _mark:@question-mark
      - <s> [upos="PUNCT|CCONJ|INTJ"]{0,2} auxiliary:[@auxiliary & upos="AUX" & word!="had|should|were|be|being|having"] n't? subject:[@subject-pronoun | word="anyone|anybody"]
    unless:
      - '@wh [upos!="PUNCT|AUX|VERB"]{0,4} ,? auxiliary:*'
      - auxiliary:* n't? @subject-pronoun @question-mark; _clause:* -parataxis-> auxiliary
    examples: ["Did you lock the door?", "Sorry, is this seat free?"]
    near_misses: ["Who locked the door?", Do the dishes.]
    foils: ["do > are", "does > is", "did > was"]
    precision: 0.68
    recall: 0.88
    measured: Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.
    frequencies: {conversation: 23189, encyclopedia: 299, fiction: 4769, government: 321, law: 328, science: 74}

  - name: wh-question
    title: Wh-question
    meaning: The speaker asks for the piece of information that the question word stands for.
    roles: {asked: the question word}
    head: asked
    labels: [Interrogative-WHInfo-Direct]
    patterns:
      - <s> [upos="PUNCT|CCONJ|INTJ|ADV|ADP|NUM|X" & !@wh]{0,3} asked:@wh ...{0,80} _mark:@question-mark
      - _before:[upos="PUNCT|CCONJ"] ADP? asked:[@wh & word!="which|who"] [upos="ADJ|ADV|NOUN"]{0,3} [@auxiliary | word="about"] ...{0,40} _mark:@question-mark
      - _before:[upos="PUNCT|CCONJ"] asked:who|which [upos="NOUN"]{0,2} AUX @subject-pronoun ...{0,40} _mark:@question-mark
      - <s> [upos="PUNCT|CCONJ|INTJ"]{0,2} asked:@wh [upos="ADJ|ADV|NOUN"]{0,2} AUX n't? @subject-pronoun
      - asked:@wh _mark:@question-mark
      - asked:[@wh & word!="when|which|who"] [upos="ADJ|ADV|NOUN"]{0,2} AUX n't? @subject-pronoun ...{0,40} _mark:@question-mark
      - <s> asked:what|how|why|where|who [upos="ADJ|ADV|NOUN"]{0,2} AUX|to; _clause:[deprel="root"] -*-> asked
    unless:
      - asked:when|where [@subject-pronoun | upos="DET|PROPN|NOUN" | xpos="PRP$|VBG"]
    examples: ["Where did you put the keys?", "If not, what should I do?"]
    near_misses: [I know where you put the keys., "When you come, will you call me?"]
    foils: ["do > are", "does > is", "did > was"]
    precision: 0.92
    recall: 0.88
    measured: Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.
    frequencies: {conversation: 30731, encyclopedia: 396, fiction: 4995, government: 249, law: 173, science: 113}

  - name: indirect-question
    title: Indirect question
    meaning: A question is reported, known or thought about, and not asked.
    roles: {governor: the word of asking or knowing, asked: the question word}
    head: asked
    labels: [Interrogative-*-Indirect]
    patterns:
      - governor:@interrogative [upos="PRON|ADP|ADV" & !@wh]{0,2} asked:[@wh & word!="when" | word="whether"] _next:[upos!="PUNCT"]
      - governor:@asking [upos="PRON|ADP|ADV" & !@wh]{0,2} asked:how|why|whether _next:[upos!="PUNCT"]
      - governor:[lemma="wonder|know|ask|see|check|sure|determine|decide|tell|find|matter|doubt|unclear|idea|curious|remember|inquire|hear|depend"] (me|us|you|him|her|them|out|on)? asked:if
      - governor:[lemma="wonder|know|ask|sure|decide|remember"] asked:when
      - governor:[upos="VERB|NOUN|ADJ"] (of|on|about|as to)? asked:whether; _clause:[deprel!="advcl"] -mark-> asked
      - asked:whether; _clause:[deprel!="advcl"] -mark-> asked
      - governor:@asking [upos!="VERB"]{0,8} asked:[@wh & word!="when"]; _clause:[deprel="ccomp"] -advmod|obj|nsubj|obl-> asked; _clause !-punct-> @question-mark
    examples: [I wonder where she went., Let me know if you are coming.]
    near_misses: ["Where did she go?", I will come if you do.]
    precision: 0.73
    recall: 0.85
    measured: Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.
    frequencies: {conversation: 6803, encyclopedia: 2457, fiction: 4371, government: 1030, law: 2162, science: 1019}

  - name: relative-clause
    title: Relative clause
    meaning: A clause says which thing is meant, or adds something about it.
    roles: {antecedent: the thing, clause: what is said of it}
    head: clause
    labels: [rc-*]
    patterns:
      - clause:[deprel="acl:relcl|advcl:relcl"]; antecedent:* -*-> clause
      - antecedent:(@determiner? [deprel="amod|compound|nummod"]{0,3} [upos="NOUN|PROPN" & !@interrogative | word="something|anything|everything|someone|anyone|those|one"]) ,? clause:(ADP? [word="who|which|whom|whose|where"] [upos="PRON|AUX|ADV|PART|DET|NOUN|PROPN"]{0,4} [upos="VERB|ADJ" & deprel!="amod"]) REST
      - antecedent:(@determiner? [deprel="amod|compound|nummod"]{0,3} [upos="NOUN|PROPN" & !@interrogative | word="something|anything|everything|someone|anyone|those|one"]) clause:(that [upos="AUX|ADV|PART"]{0,3} [upos="VERB" & deprel!="amod"]) REST
      - antecedent:(@determiner? [deprel="amod|compound|nummod"]{0,3} [upos="NOUN" & !@time & !@content & deprel!="compound|obl:unmarked|discourse|vocative" | word="something|anything|everything|all"]) clause:(that? [word="i|we|you|they|he|she"] [upos="AUX|ADV|PART"]{0,3} [upos="VERB" & deprel!="root"]) REST; clause !-obj|ccomp|xcomp-> *
      - _before:[upos="ADP|AUX|VERB" & !@asking] antecedent:what|whatever|whoever clause:([upos="PRON|AUX|ADV|PART|DET|NOUN|PROPN"]{1,4} VERB) REST
    unless:
      - the [xpos="JJR|RBR" | @comparative] ...{0,3} clause:*; _degree:[xpos="JJR|RBR"] -*-> clause
    examples: [The man who called is my uncle., I lost the book you gave me.]
    near_misses: [I know that he called.]
    foils: ["who > which", "which|that > what"]
    precision: 0.86
    recall: 0.88
    measured: Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.
    frequencies: {conversation: 20241, encyclopedia: 67901, fiction: 30900, government: 23795, law: 18651, science: 12234}

  # Information structure
  - name: it-cleft
    title: It-cleft
    meaning: One part of a statement is singled out, and the rest is taken as known.
    roles: {focus: what is singled out, background: what is taken as known}
    head: pronoun
    patterns:
      - pronoun:it AUX|ADV{0,2} {be} ADV|{not}{0,2} focus:[upos="DET|ADJ|NOUN|PROPN|PRON|NUM|PART|ADP|CCONJ" & xpos!="TO" | deprel="amod"]{1,8} (, not [upos!="PUNCT"]{1,4} ,)? background:([word="who|whom"] *) REST
      - pronoun:it AUX|ADV{0,2} {be} ADV|{not}{0,2} focus:[upos="DET|ADJ|NOUN|PROPN|PRON|NUM|PART|ADP|CCONJ" & xpos!="TO" | deprel="amod"]{1,8} (, not [upos!="PUNCT"]{1,4} ,)? background:([word="that|which"] ADV? [xpos="VBD|VBZ|VBP|MD"]) REST
      - pronoun:it AUX|ADV{0,2} {be} ADV|{not}{0,2} focus:([word="in|on|at|for|by|with|from|through|during|after|because|until|when|to|under|upon" & xpos!="TO"] [upos!="PUNCT" & word!="that"]{1,10}) background:(that [upos="PRON|DET|PROPN|NOUN"]) REST
      - pronoun:it AUX|ADV{0,2} {be} ADV|{not}{0,2} focus:(then|here|there|yesterday|now|later|recently|PROPN) background:(that *) REST
      - '{be} n''t? pronoun:it ADV|{not}? focus:[upos="DET|ADJ|NOUN|PROPN|PRON|NUM|PART|ADP|CCONJ" & xpos!="TO" | deprel="amod"]{1,8} background:(who *|that [xpos="VBD|VBZ|VBP|MD"]) REST'
      - pronoun:it {be} ADV|{not}{0,2} focus:([word="the" | xpos="PRP$"] [upos="ADJ|NOUN|PROPN" & !@content & !@shell & !@time]{1,3}) background:(that PRP) REST
    unless:
      - pronoun:it {be} ADV|{not}{0,2} a|an|one
      - pronoun:it {be} ADV|{not}{0,2} ADJ ADP|that|who
      - pronoun:it ...{0,2} that|this NOUN|ADJ|NUM
      - pronoun:it ...{2,9} but that
      - pronoun:it {be} not? of
    examples: [It was Mary who called., It was in Paris that they met.]
    near_misses: [It is clear that he lied.]
    foils: ["who|that > what"]
    precision: 0.5
    recall: 0.7
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 328, encyclopedia: 406, fiction: 531, government: 185, law: 101, science: 29}

  - name: wh-cleft
    title: Wh-cleft
    meaning: A clause with "what" sets up a question, and the part after "be" answers it.
    roles: {background: what is taken as known, focus: the answer}
    head: marker
    patterns:
      - _before:<s>|[upos="PUNCT|CCONJ|SCONJ|ADV|INTJ" | lemma="think|say|guess|suppose"] marker:what background:([!@auxiliary & upos!="PUNCT"] [upos!="PUNCT" & word!="is|was"]{0,12}) (, [upos!="PUNCT"]{1,4})? ,? is|was focus:[deprel!="punct" & xpos!="VBG|VBN"] REST
      - _before:<s>|[upos="PUNCT|CCONJ|SCONJ"] marker:what background:(AUX ADV? [upos="ADJ|VERB"] [upos!="PUNCT" & word!="is|was"]{0,8}) is|was focus:[deprel!="punct" & xpos!="VBN"] REST
    unless:
      - marker:what [upos!="PUNCT" & word!="is|was"]{1,12} is|was ADV{0,2} [upos="ADJ" & deprel!="amod"]
      - marker:what the @expletive
      - marker:what [upos="DET|PRON|NOUN|PROPN|ADJ"]{1,3} is|was
      - marker:what a|an|if|about|else
      - marker:what in|on the? world|earth
      - marker:what [!@stop]{1,25} @question-mark
    examples: [What I need is a rest., What surprised us was the price.]
    near_misses: ["What is the price?", I know what it is.]
    foils: ["what > that"]
    precision: 0.85
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 156, encyclopedia: 126, fiction: 124, government: 71, law: 74, science: 19}

  - name: all-cleft
    title: All-cleft
    meaning: The part after "be" is the only thing of which the clause holds.
    roles: {background: what is taken as known, focus: the only such thing}
    patterns:
      - _before:<s>|[upos!="ADP|AUX|PRON|DET" & word!="at|after"] all background:(that? [xpos="PRP|NNP|DT|PRP$" & word!="that|this|these|those"] NOUN{0,2} [upos="ADV|AUX"]{0,3} [upos="VERB" | lemma="do|have"] [upos!="PUNCT|SCONJ|CCONJ" & word!="is|was"]{0,7}) is|was focus:[deprel!="punct" | @quote] REST
      - all background:(that [upos="ADV|AUX"]{0,2} [upos="VERB" | word="left"] [upos!="PUNCT|SCONJ|CCONJ"]{0,4}) is|was focus:[deprel!="punct" | @quote] REST
    examples: [All I want is a room., All she did was smile.]
    near_misses: [All the milk is gone.]
    foils: ["all > every"]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 152, encyclopedia: 50, fiction: 65, government: 20, law: 20, science: 3}

  - name: it-extraposition
    title: Extraposition
    meaning: '"It" holds the place of the subject, and the clause that is the real subject comes last.'
    roles: {predicate: what is said of the clause, clause: the real subject}
    head: pronoun
    patterns:
      - pronoun:it; predicate:[lemma!="take"] -expl-> pronoun; predicate -csubj|ccomp-> clause:*; clause !-mark-> once|because|if|as|like|since; pronoun << predicate
      - pronoun:it AUX|ADV|{not}{0,3} {be}|{seem}|{become} ADV|{not}{0,3} predicate:[upos="ADJ" & word!="able|ready|likely|due|about|unable|sure|bound"] ([word="for|of|to"] NP)? clause:([word="that|whether|how|why|what"] *|not? to ADV? VB) REST
      - pronoun:it AUX|ADV|{not}{0,3} {be} ADV|{not}{0,2} predicate:VBN|likely clause:(that *) REST
      - pronoun:it AUX|ADV|{not}{0,3} {be} ADV|{not}{0,2} predicate:([word="a|an|no"] ADJ? @judgment) clause:([word="that|to"] *) REST
      - '{be} n''t? pronoun:it ADV|{not}{0,2} predicate:ADJ (for NP)? clause:(that *|to VB) REST'
      - pronoun:it AUX|ADV|{not}{0,3} predicate:{hurt}|{pay}|{help}|{surprise}|{matter}|{occur}|{bother}|{worry}|{strike}|{annoy}|{amaze}|{follow} (to? NP)? clause:([word="that|whether" | @wh] *|to VB) REST
      - pronoun:it AUX|ADV|{not}{0,3} {be}|{seem}|{become} ADV|{not}{0,3} predicate:ADJ to [upos!="PUNCT|VERB"]{1,6} clause:(that *) REST
    examples: [It is clear that he lied., It is hard to say.]
    near_misses: [It is a cat., It is ready to eat.]
    foils: ["it > this"]
    precision: 0.95
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2748, encyclopedia: 3092, fiction: 2611, government: 3596, law: 3660, science: 1789}

  - name: object-extraposition
    title: Extraposition from the object
    meaning: '"It" holds the place of the object, and the clause that is the real object comes last.'
    roles: {verb: the verb of judging or making, predicate: what is said of the clause, clause: the real object}
    head: verb
    patterns:
      - verb:{find}|{make}|{think}|{consider}|{deem}|{believe}|{feel}|{render}|{judge} it ADV{0,3} predicate:(ADJ (CCONJ ADJ)?|@determiner ADJ? NOUN) ADV? ([word="for|of|to"] NP)? clause:([word="that|whether|when|how"] *|not? to ADV? VB) REST
      - verb:{take}|{owe}|{leave} it predicate:(for granted|to NP|upon NP) clause:(that *|to VB) REST
    examples: [I find it hard to believe., She made it clear that we were late.]
    near_misses: [I found it in the garden.]
    foils: ["it > this"]
    precision: 0.95
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 64, encyclopedia: 353, fiction: 267, government: 391, law: 303, science: 79}

  - name: tough
    title: The tough-construction
    meaning: The subject is said to be easy, hard or pleasant as the object of some action.
    roles: {subject: what the action is done to, quality: how easy it is, action: the action}
    head: quality
    patterns:
      - quality:@tough (for NP)? to ADV? action:VB; quality -nsubj-> subject:[word!="it"]; action !-ccomp-> *
      - quality:[@tough & upos="ADJ"] (for NP)? to ADV? action:[xpos="VB" & !@asking & word!="go|be"] ADP|RP? _after:(PUNCT|CCONJ|SCONJ|than)
      - quality:[@tough & upos="ADJ" & deprel!="amod"] (for NP)? to ADV? action:VB; quality !-nsubj|expl-> it; action !-obj|ccomp|xcomp-> *; _verb:* -xcomp|acl|conj-> quality; _verb !-obj|expl|nsubj-> it
      - a|an ADV? quality:[@tough & word!="good|great|nice"] subject:NOUN to action:VB; action !-obj|ccomp-> *
    examples: [This book is hard to read., Her brother is easy to please.]
    near_misses: [It is hard to read this book., Her brother is eager to please.]
    precision: 0.65
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 857, encyclopedia: 502, fiction: 204, government: 103, law: 42, science: 185}

  - name: tag-question
    title: Tag question
    meaning: The speaker makes a statement, and asks the hearer to confirm it.
    roles: {tag: the auxiliary and pronoun that ask}
    patterns:
      - _before:[word=",|-|--" | word="—"] tag:(@auxiliary n't? @subject-pronoun not?) (, [upos!="PUNCT"]{1,3})? _mark:(@question-mark|<".">){1}
      - _before:[upos!="PUNCT|CCONJ" & !@wh] tag:(@auxiliary n't @subject-pronoun) _mark:@question-mark
    examples: ["It's cold, isn't it?", "You won't tell him, will you?"]
    near_misses: ["Isn't it cold?"]
    foils: ["it|he|she > they", "they|you|we > it"]
    precision: 0.95
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 539, encyclopedia: 12, fiction: 545, government: 2}

  - name: negative-inversion
    title: Negative inversion
    meaning: A negative or restricting phrase is put first for emphasis, and the auxiliary comes before the subject.
    roles: {trigger: the negative phrase, auxiliary: the verb that is moved}
    head: auxiliary
    patterns:
      - _before:<s>|[upos="PUNCT|CCONJ|SCONJ"] trigger:([word="never|rarely|seldom|hardly|scarcely|barely|little|nowhere"] (before|again|once|else|ever)? PP?) auxiliary:[@auxiliary & xpos!="VB|VBN|VBG"] _subject:[@subject-pronoun | upos="DET|PROPN|NOUN" | xpos="PRP$" | word="so|such|anyone"]
      - trigger:(not only|not once|no sooner|no longer|ADP no NOUN) auxiliary:[@auxiliary & xpos!="VB|VBN|VBG"] _subject:[@subject-pronoun | upos="DET|PROPN|NOUN" | xpos="PRP$"]
      - _before:<s>|[upos="PUNCT|CCONJ|SCONJ"] trigger:([word="only|not"] [upos="ADP|SCONJ" | word="then|later|once|when|now|recently|thus|rarely|a"] [upos!="PUNCT"]{0,12}) auxiliary:[@auxiliary & upos="AUX"] _subject:NP ADV? _verb:[xpos="VB|VBN"]
    examples: [Never have I seen such a mess., Only then did he speak.]
    near_misses: [I have never seen such a mess.]
    foils: ["never|seldom|rarely|hardly|scarcely > always", "not only > and also"]
    precision: 0.85
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 60, encyclopedia: 126, fiction: 169, government: 130, law: 95, science: 10}

  - name: so-do-i
    title: So do I
    meaning: What was just said, or denied, holds for someone else too.
    roles: {auxiliary: stands for what was said, subject: who else it holds for}
    head: auxiliary
    patterns:
      - _before:<s>|[upos="PUNCT|CCONJ|INTJ"] @inverting (too|, too ,)? auxiliary:[@auxiliary & xpos!="VBG|VBN|VB"] subject:(PRP|PROPN+|[xpos="DT|PRP$|JJ"]{0,3} [upos="NOUN|PROPN|PRON|DET"]{1,3}) ([upos="ADP"] [upos!="PUNCT|VERB"]{1,3})? _after:</s>|[upos="PUNCT|CCONJ|SCONJ" & !@question-mark]
    examples: ["She likes jazz, and so do I.", "He didn't call, and neither did his sister."]
    near_misses: ["So do you like jazz?"]
    foils: ["so > neither", "neither|nor > so"]
    precision: 0.75
    recall: 0.7
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 394, encyclopedia: 39, fiction: 153, government: 54, law: 65, science: 10}

  - name: quotative-inversion
    title: Quotative inversion
    meaning: After a quotation, the verb of saying comes before the speaker.
    roles: {verb: the way of speaking, speaker: who speaks}
    head: verb
    patterns:
      - _end:[word="," | @stop | @question-mark | word="—"] _quote:@quote verb:[xpos="VBD|VBZ|VBN" & upos="VERB" | @saying & xpos!="VBG"] speaker:(PROPN+|he|she|i|@determiner ADJ{0,3} [upos="NOUN|PROPN|ADJ"]{1,3})
      - _quote:@quote _end:, verb:[@saying & xpos="VBD|VBZ"] speaker:[upos="PROPN|DET|NOUN" | xpos="PRP$"]
      - _end:, verb:said|says speaker:(PROPN+|he|she|@determiner ADJ{0,2} NOUN{1,2}) _after:PUNCT
    examples: ["\"No,\" said Alice.", "\"Who is there?\" asked the old man."]
    near_misses: ['"No," Alice said.']
    precision: 1.0
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 3, encyclopedia: 171, fiction: 11012, government: 11, law: 44, science: 3}

  - name: conditional-inversion
    title: Conditional by inversion
    meaning: A condition is marked by putting "had", "were" or "should" first, without "if".
    parent: conditional
    roles: {auxiliary: the verb that marks the condition, subject: the condition's subject}
    head: auxiliary
    patterns:
      - _before:<s>|[upos!="PRON|NOUN|PROPN" & !@wh & !@negative] auxiliary:had subject:NP not|ADV{0,2} VBN|VBD
      - auxiliary:had subject:(i|he|she|we|they|it not) not|ADV{0,2} VBN|VBD
      - _before:<s>|[upos="PUNCT|CCONJ|SCONJ"] auxiliary:should subject:NP not|ADV? VB|VBP
      - _before:[upos="NOUN|ADV|VERB|ADJ" | xpos="PRP"] auxiliary:should subject:(@subject-pronoun|DT ADJ? NOUN) not|ADV? VB|VBP
      - _before:<s>|[upos="PUNCT|CCONJ|SCONJ"] auxiliary:were subject:NP (not|to VB|[upos="ADJ|VERB|DET|ADP|ADV"])
      - auxiliary:were subject:(it|i|he|she)
    unless:
      - auxiliary:had|should|were [word!=","]{1,25} @question-mark
      - '[@negative | @wh] ...{0,2} auxiliary:had|should|were'
      - CCONJ auxiliary:had DT
      - auxiliary:had @reflexive
    examples: ["Had I known, I would have come.", "Should you need help, call me."]
    near_misses: ["Had you met him before?", I had known him for years.]
    precision: 0.8
    recall: 0.7
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 61, encyclopedia: 273, fiction: 455, government: 299, law: 120, science: 24}

  - name: what-a-exclamative
    title: Exclamation with "what"
    meaning: The speaker exclaims that something is a remarkable one of its kind.
    roles: {thing: what is remarkable}
    head: marker
    patterns:
      - _before:<s>|[upos="PUNCT|INTJ|CCONJ"] marker:what thing:([word="a|an"] [upos="ADV|ADJ|VERB"]{0,3} [upos="NOUN|PROPN|ADJ"]{1,3})
      - marker:what thing:([word="a|an"] [upos="ADV|ADJ"]{0,3} NOUN{1,2}) _after:(PUNCT|@subject-pronoun|this|that)
      - _before:<s>|[upos="PUNCT|INTJ|CCONJ"] marker:what thing:(ADJ{0,3} NOUN{1,2}) ([xpos="PRP|DT"] NOUN? [upos="VERB|AUX"]{1,3} ...{0,5})? _mark:!
    unless:
      - marker:what a|an ADJ? NOUN{1,2} [xpos="VBZ|VBD|MD"]
    examples: [What a mess!, What lovely flowers you have!]
    near_misses: ["What does a ticket cost?"]
    foils: ["what > how"]
    precision: 1.0
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 310, encyclopedia: 21, fiction: 484, government: 4, science: 3}

  - name: how-exclamative
    title: Exclamation with "how"
    meaning: The speaker exclaims that something has a quality to a remarkable degree.
    roles: {quality: what is remarkable}
    head: marker
    patterns:
      - _before:<s>|[upos="PUNCT|INTJ|CCONJ"] marker:how very|ADV? quality:[upos="ADJ|ADV" | xpos="VBN|VBG"] [!@question-mark]{0,25} _mark:!
      - _before:<s>|[upos="INTJ" | @quote] ,? marker:how very|ADV? quality:[upos="ADJ|ADV" & word!="many|much|long|far|often|else"] @subject-pronoun|of|the|PRP$|that|to|.
    unless:
      - marker:how ADJ|ADV AUX PRP
      - marker:how ...{0,25} @question-mark
    examples: [How tall you are!, "Oh, how quickly they grow!"]
    near_misses: ["How tall are you?"]
    foils: ["how > what"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 65, encyclopedia: 12, fiction: 433, government: 5, law: 1}

  # Comparison and degree
  - name: comparative-correlative
    title: Comparative correlative
    meaning: As one thing grows or shrinks, so does another.
    roles: {cause: the scale that leads, effect: the scale that follows}
    head: first
    patterns:
      - first:the cause:([xpos="JJR|RBR" | @comparative] REST) ...{0,12} , the effect:[xpos="JJR|RBR" | @comparative] REST
      - first:the cause:([xpos="JJR|RBR" | @comparative] [upos!="PUNCT"]{0,14} [upos!="ADP|CCONJ|SCONJ|PUNCT"]) the effect:([xpos="JJR|RBR" | @comparative] [upos!="NOUN|PUNCT"] REST)
      - first:the cause:([xpos="JJR|RBR" | @comparative] [upos!="PUNCT"]{0,8}) ,? the effect:better|worse|merrier _after:</s>|PUNCT
      - first:the cause:([xpos="JJR|RBR" | @comparative] REST) , the effect:([word=".*er"] [@subject-pronoun | word="the"] REST)
    unless:
      - ADP first:the [xpos="JJR|RBR" | @comparative]
    examples: ["The longer we wait, the worse it gets.", The more the merrier.]
    near_misses: [The older boy sat with the younger girl.]
    foils: [", the > , a"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 33, encyclopedia: 63, fiction: 102, government: 40, law: 9, science: 34}

  - name: equative
    title: Equative
    meaning: Something has a quality to the same degree as something else.
    roles: {quality: what is compared, standard: what it is compared with}
    head: quality
    patterns:
      - as quality:[upos="ADJ|ADV" & word!="well|soon|long|far|such" | xpos="VBN"] [upos!="PUNCT|SCONJ" & word!="as|such"]{0,5} as standard:(NP|*) REST
      - _before:[word="not|n't|twice|half|just|nearly|almost|times|quite|about" | lemma="be"] as quality:well|soon|long|far as standard:(NP|*) REST
      - _before:not|n't so quality:ADJ|ADV as standard:[word!="to"] REST
    examples: [She is as tall as her mother., We don't have as much time as we thought.]
    near_misses: [He sells bread as well as cakes., She works as a nurse.]
    foils: ["as > than"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 1061, encyclopedia: 1521, fiction: 1714, government: 700, law: 302, science: 243}

  - name: comparative
    title: Comparative
    meaning: Something has more or less of a quality than something else.
    roles: {quality: what is compared, standard: what it is compared with}
    head: marker
    patterns:
      - quality:([xpos="JJR|RBR" | @comparative] [upos="ADJ|ADV"]?) [word!="than|rather|other" & !@stop]{0,9} marker:than standard:(NP|[upos!="PUNCT" | @quote]) REST
    unless:
      - rather|other marker:than
      - no sooner ...{0,15} marker:than
    examples: [She is taller than her mother., He drove more slowly than before.]
    near_misses: [We walked rather than drove.]
    foils: ["than > as"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2303, encyclopedia: 6322, fiction: 3668, government: 2880, law: 1670, science: 2501}

  - name: superlative
    title: Superlative
    meaning: Something has more of a quality than all others.
    roles: {quality: the quality in its highest degree}
    head: quality
    patterns:
      - quality:[xpos="JJS|RBS" & word!="most|least"]
      - quality:([word="most|least"] [upos="ADJ|ADV" & word!="other|such" | xpos="VBN" & deprel="amod"])
      - the quality:most|least _after:[upos="NOUN|PUNCT" & word!="part"]
    unless:
      - in the quality:least
      - at|a least|most quality:*
      - at quality:best|worst
      - a most quality:*
      - most quality:likely|certainly|probably|unlikely|definitely|assuredly
    examples: [That is the tallest tree in the park., She gave the most useful answer.]
    near_misses: [Most people stayed at least an hour.]
    foils: ["the > a"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 7767, encyclopedia: 16578, fiction: 4614, government: 4517, law: 678, science: 2301}

  - name: more-and-more
    title: Repeated comparative
    meaning: A quality or an amount keeps growing or shrinking.
    roles: {quality: what keeps changing}
    patterns:
      - quality:[xpos="JJR|RBR" | @comparative] and =quality
    examples: [It got colder and colder., More and more people work at home.]
    near_misses: [It got colder and darker.]
    foils: ["and > or"]
    precision: 1.0
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 54, encyclopedia: 77, fiction: 207, government: 102, law: 8, science: 14}

  - name: so-that
    title: So much that
    meaning: A quality reaches such a degree that something results.
    roles: {quality: the quality, result: what results}
    head: quality
    patterns:
      - so quality:[upos="ADJ|ADV" | xpos="VBN|VBG"] [!@stop & word!="that|so|but"]{0,10} result:([word="that" & upos="SCONJ"] [deprel!="punct"]) REST
      - so quality:[upos="ADJ|ADV" | xpos="VBN|VBG"] [upos!="PUNCT|VERB|SCONJ"]{0,3} result:(that [upos="PRON|DET|NOUN|PROPN|ADV"]) REST
      - _before:[upos="AUX|VERB"] so quality:[upos="ADJ|ADV" & word!="glad|happy|sorry|sure|far|much|long|excited|pleased"] result:(@subject-pronoun [upos="AUX|VERB|ADV"]) REST
    unless:
      - so quality:far|long as
      - so quality:* to VB
      - <s>|PUNCT so quality:far|ADV ,|PRP
      - so quality:glad|happy|sorry|sure that
    examples: [I was so tired that I fell asleep., He spoke so softly we could not hear.]
    near_misses: [I left early so that I could sleep.]
    foils: ["so > too"]
    precision: 0.8
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 443, encyclopedia: 528, fiction: 1095, government: 355, law: 233, science: 31}

  - name: such-that
    title: Such a thing that
    meaning: Something is of such a kind or degree that something results.
    roles: {thing: what is so extreme, result: what results}
    head: marker
    patterns:
      - marker:such thing:([word!="as|that" & upos!="PUNCT|VERB|AUX" | deprel="amod"]{1,8}) ,? result:([word="that" & xpos!="WDT|DT"] *) REST
      - marker:such thing:[word!="as|that" & upos!="PUNCT|AUX"]{1,7} result:(that [upos="PRON|DET|NOUN|PROPN"]) REST
    unless:
      - marker:such as
      - no|any marker:such
    examples: [They made such a noise that nobody slept., She spoke with such force that we believed her.]
    near_misses: [I like fruit such as pears.]
    foils: ["such > quite"]
    precision: 0.75
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 53, encyclopedia: 102, fiction: 190, government: 112, law: 140, science: 17}

  - name: too-to
    title: Too much to
    meaning: A quality goes beyond the degree at which something could happen.
    roles: {quality: what there is too much of, action: what it rules out}
    head: quality
    patterns:
      - too quality:[upos="ADJ|ADV" | xpos="VBN|VBG"] [upos!="PUNCT|VERB|AUX|SCONJ" & word!="to" | word="for"]{0,7} to ADV? action:[xpos="VB" | upos="VERB" & deprel!="amod"] REST
    unless:
      - only|all too quality:glad|happy|willing|ready|eager|pleased
    examples: [I was too tired to walk., The box is too heavy for one person to lift.]
    near_misses: [I too want to walk.]
    foils: ["too > so"]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 219, encyclopedia: 378, fiction: 513, government: 137, law: 67, science: 40}

  - name: enough-to
    title: Enough to
    meaning: A quality or an amount reaches the degree at which something can happen.
    roles: {quality: what there is enough of, action: what it allows}
    head: marker
    patterns:
      - quality:[upos="ADJ|ADV|NOUN" | xpos="VBN" & word!="said|done|had|seen|heard|got|made|learned"]? marker:enough [upos!="PUNCT|VERB|AUX|SCONJ" & word!="to" | word="for|left"]{0,6} to ADV? action:[xpos="VB" | upos="VERB" & deprel!="amod"] REST
    examples: [She is old enough to vote., We have enough money to buy it.]
    near_misses: [That is enough for me.]
    foils: ["to > than"]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 218, encyclopedia: 695, fiction: 623, government: 140, law: 149, science: 93}

  - name: as-possible
    title: As much as possible
    meaning: Something is done to the highest degree that can be reached.
    roles: {quality: what is pushed to its limit}
    head: quality
    patterns:
      - as quality:[upos="ADJ|ADV" | xpos="VBN"] [upos!="PUNCT" & word!="as"]{0,5} as (ADV? possible|practicable|PRP possibly? [word="can|could"] _after:[upos!="VERB|AUX|PART"])
    examples: [Come as soon as possible., He ran as fast as he could.]
    near_misses: [It is as good as new.]
    foils: ["as > than"]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 52, encyclopedia: 197, fiction: 221, government: 216, law: 33, science: 38}

  # Formal idioms
  - name: let-alone
    title: Let alone
    meaning: If the lesser thing is not so, the greater one is even less so.
    roles: {greater: what is even less likely}
    patterns:
      - _before:[lemma!="be"] let alone greater:(NP|[upos!="PUNCT"]) REST
    examples: ["I can't walk, let alone run."]
    near_misses: [Let him alone.]
    foils: ["let alone > leave alone"]
    precision: 0.8
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 11, encyclopedia: 16, fiction: 10, government: 2, law: 1, science: 2}

  - name: much-less
    title: Much less
    meaning: If the lesser thing is not so, the greater one is even less so.
    roles: {greater: what is even less likely}
    head: marker
    patterns:
      - _before:[upos="PUNCT"] and? much|still marker:less greater:[word!="than|so" & upos!="PUNCT|ADJ"] REST
      - _negative:@negative ...{1,20} much marker:less greater:[upos="VERB|DET|ADP|PRON|NUM|PROPN" & word!="than|of" & xpos!="VBN"] REST
      - _negative:@negative ...{1,20} _before:, much marker:less greater:[deprel!="punct" | @quote] REST
    examples: ["He can't read, much less write."]
    near_misses: [This one costs much less than that.]
    foils: ["much > many"]
    precision: 0.85
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 4, encyclopedia: 7, fiction: 27, government: 12, law: 7, science: 3}

  - name: not-only
    title: Not only, but also
    meaning: One thing is so, and more strikingly another is too.
    roles: {first: what is expected, second: what is added}
    head: marker
    patterns:
      - not|n't marker:only|merely first:[word!="but"]{1,40} but also? second:[deprel!="punct" | @quote] REST
      - not|n't marker:only|just|simply first:(* REST) ...{0,30} (but ...{0,3})? also|too second:[deprel!="punct" | @quote] REST
      - not marker:only first:@auxiliary REST
    examples: [She is not only clever but also kind., "Not only did he lie, he also stole."]
    near_misses: [She is not the only one.]
    foils: ["but > or"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 70, encyclopedia: 406, fiction: 249, government: 692, law: 325, science: 153}

  - name: just-because
    title: Just because doesn't mean
    meaning: The speaker grants a fact, and denies that a conclusion follows from it.
    roles: {fact: what is granted, conclusion: what does not follow}
    head: marker
    patterns:
      - just|simply|merely marker:because fact:*{1,25} {do} not|n't ADV? mean|make|give|imply|prove conclusion:[deprel!="punct" | @quote] REST
      - just marker:because fact:*{1,25} {be} (no|{not} DT) reason|excuse|guarantee conclusion:[deprel!="punct" | @quote] REST
    examples: [Just because he is rich doesn't mean he is happy.]
    near_misses: [I left just because I was tired.]
    foils: ["because > since"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 29, encyclopedia: 3, fiction: 1, science: 1}

  - name: whats-x-doing-y
    title: What's X doing Y?
    meaning: The speaker finds a state of affairs odd or wrong, and wants it explained.
    roles: {subject: who or what is out of place, situation: the odd state}
    patterns:
      - what (the @expletive|on earth|ADV)? {be} subject:[upos!="PUNCT|AUX|SCONJ" & !@wh & deprel!="cc"]{1,7} doing situation:[@goal & word!="to|over|about" | word="here|there|with|at|without|home|awake|so|still|back" | xpos="VBG|VBN"] REST
      - what (the @expletive|on earth)? subject:[upos!="PUNCT|VERB|AUX"]{1,5} {be} doing situation:[word="here|there" | xpos="VBG"] REST
      - _asking:[lemma="wonder|ask|understand|explain|puzzle|puzzling|imagine|demand"] ...{0,2} what (the @expletive|on earth)? subject:[upos!="PUNCT|VERB|AUX"]{1,5} {be} doing situation:[word="in|on|under|at|out|up|inside|behind"] REST
    unless:
      - what ...{1,8} doing (so that|in order)
      - what ...{1,8} doing ...{1,2} @time
    examples: ["What's this fly doing in my soup?", "What are you doing reading my diary?"]
    near_misses: ["What are you doing tomorrow?"]
    foils: ["doing > making"]
    precision: 0.85
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 9, encyclopedia: 6, fiction: 15}

  - name: npn
    title: Noun by noun
    meaning: Things of one kind follow, face or match one another.
    roles: {noun: the kind of thing}
    head: noun
    labels: [NPN]
    patterns:
      - noun:[upos="NOUN|PROPN|VERB|ADJ|ADV" & word!="more|as|much"] -? after|by|to|upon|for|on|in|against -? ADJ? =noun
    unless:
      - a|an|the|PRP$|one|each|any noun:* to|for|on|in|against
      - noun:VERB to VERB
      - noun:* for|on|in|to|against * NOUN|PROPN
    examples: [It rained day after day., They met face to face.]
    near_misses: [They met the day after the party.]
    foils: ["after|by|to|upon > of"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 192, encyclopedia: 714, fiction: 475, government: 328, law: 184, science: 123}

  - name: aann
    title: A beautiful five days
    meaning: A number of things is seen as one whole, and that whole is judged.
    roles: {quality: the judgment, number: how many, noun: of what}
    patterns:
      - a|an ADV? quality:([upos="ADJ" & word!="few|half" | xpos="VBG|VBN" | word=".*ing"] ([word=",|and"]? ADJ)?) number:([upos="NUM" & word!="one" | @number | word="few"] (-? NUM){0,2}) ADJ? noun:[xpos="NNS" | word="people|percent"]
    examples: [We had a tiring three weeks., An astonishing 200 people came.]
    near_misses: [We had three tiring weeks.]
    foils: ["a > one", "an > one"]
    precision: 0.85
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 30, encyclopedia: 347, fiction: 12, government: 17, law: 12, science: 26}

  - name: n-of-a-n
    title: A brute of a dog
    meaning: The first noun is a vivid description of the thing that the second names.
    roles: {description: what it is likened to, thing: what is described}
    patterns:
      - description:[@epithet & xpos!="NNS" & word!="excuse|apology|dream|beauty"] of a|an thing:(ADJ{0,2} [upos="NOUN|PROPN" & word!="lot"])
      - that|this|some|PRP$ ADJ+ description:[xpos="NN" & !@relational] of a|an thing:@person
      - a|an|that ADJ? description:dream|beauty of a|an thing:NOUN
    examples: [He owns a brute of a dog., It was a hell of a day.]
    near_misses: [He drew a picture of a dog.]
    foils: ["of a > of the"]
    precision: 0.9
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 52, encyclopedia: 13, fiction: 40, government: 2}

  - name: big-mess
    title: So fine a day
    meaning: A degree word and its adjective come before the article, and say how far a thing has a quality.
    roles: {degree: the degree word, quality: the quality, thing: what has it}
    head: degree
    patterns:
      - degree:so|too|how|as|that|this|however quality:[(upos="ADJ" | xpos="VBN" | word="fine|hard|high|deep") & word!="much|many|such|few|more|most|little|late|early|possible|practicable|follows"] of? a|an thing:(ADJ? NOUN)
    unless:
      - degree:however|that|as VBN
      - degree:so|too|as certain|sure|fond|afraid|aware|capable|proud|full|tired of
    examples: [I never saw so fine a day., It is not that big of a deal.]
    near_misses: [It was such a fine day.]
    foils: ["a|an > the"]
    precision: 1.0
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 135, encyclopedia: 93, fiction: 401, government: 199, law: 67, science: 12}

  - name: either-or
    title: Either or
    meaning: One of two alternatives holds.
    roles: {first: one alternative, second: the other}
    head: marker
    patterns:
      - marker:either first:([upos!="PUNCT"] [word!="or"]{0,25}) or second:[deprel!="punct" | @quote] REST
    unless:
      - marker:either side|way|of|case|end
    examples: [You can have either tea or coffee.]
    near_misses: [I don't like it either.]
    foils: ["or > and"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 164, encyclopedia: 927, fiction: 284, government: 337, law: 542, science: 555}

  - name: neither-nor
    title: Neither nor
    meaning: None of two alternatives holds.
    roles: {first: one alternative, second: the other}
    patterns:
      - neither first:[word!="nor"]{1,26} nor second:[deprel!="punct" | @quote] REST
    examples: [She neither smokes nor drinks.]
    near_misses: [Neither answer is right.]
    foils: ["nor > and"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 7, encyclopedia: 225, fiction: 322, government: 179, law: 288, science: 74}

  - name: both-and
    title: Both and
    meaning: Each of two things holds, and the speaker stresses that.
    roles: {first: one thing, second: the other}
    head: marker
    patterns:
      - marker:[word="both" & (xpos="CC" | deprel="cc:preconj")] first:[word!="and" & !@stop]{1,20} and second:* REST
      - marker:both first:([upos!="PUNCT|CCONJ" & word!="of|sides" & xpos!="NNS"] [upos!="PUNCT|AUX|CCONJ"]{0,5}) and second:* REST
      - marker:both first:NNS and second:NNS REST
    unless:
      - marker:both of which|whom|them|us|you|these
    examples: [She is both clever and kind., Both the manager and her deputy resigned.]
    near_misses: [Both of them left.]
    foils: ["and > or"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 214, encyclopedia: 3089, fiction: 317, government: 593, law: 492, science: 1420}

  - name: whether-or-not
    title: Whether or not
    meaning: Both a possibility and its opposite are left open.
    roles: {possibility: what may or may not be so}
    patterns:
      - whether or not possibility:[deprel!="punct" | @quote] REST
      - whether possibility:[word!="or"]{1,20} or not
    examples: [We will go whether or not it rains., "Whether you like it or not, he is coming."]
    near_misses: [I asked whether he was not well.]
    foils: ["or > and"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 34, encyclopedia: 100, fiction: 105, government: 42, law: 142, science: 59}

  - name: no-sooner-than
    title: No sooner than
    meaning: One event follows at once upon another.
    roles: {first: the earlier event, second: what follows at once}
    patterns:
      - no sooner first:[word!="than|when"]{1,26} than|when second:[deprel!="punct" | @quote] REST
      - hardly|scarcely|barely first:(had [word!="when|before|than" & !@stop]{1,20}) when|before|than second:[deprel!="punct" | @quote] REST
      - had hardly|scarcely|barely first:[word!="when|before" & !@stop]{1,16} when|before second:[deprel!="punct" | @quote] REST
    examples: [No sooner had we sat down than the phone rang., He had hardly left when it began to rain.]
    near_misses: [It will be ready no sooner than Monday.]
    foils: ["than > then"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {fiction: 59, government: 5, law: 1}

  - name: no-matter
    title: No matter what
    meaning: Something holds whatever the answer to a question may be.
    roles: {question: what makes no difference}
    patterns:
      - no matter ADP? question:[@wh | word="if|whether"] REST
    examples: ["No matter what he says, don't sign."]
    near_misses: [It is no matter of mine.]
    foils: ["no > any"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 80, encyclopedia: 44, fiction: 26, government: 55, law: 28}

  - name: as-if
    title: As if
    meaning: Something is described by a situation that it resembles, and that may not be real.
    roles: {likeness: the imagined situation}
    patterns:
      - as if|though likeness:[deprel!="punct" | @quote] REST
    examples: [He acts as if he owned the place., It looks as though it will rain.]
    near_misses: [Ask if he owns it.]
    foils: ["as > than"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 60, encyclopedia: 216, fiction: 1672, government: 44, law: 185, science: 5}

  - name: rather-than
    title: Rather than
    meaning: One thing is chosen or true in place of another.
    roles: {rejected: what is passed over}
    patterns:
      - rather than rejected:(NP|*) REST
    examples: [We walked rather than drove.]
    near_misses: [It is rather colder than before.]
    foils: ["than > as"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 68, encyclopedia: 1125, fiction: 190, government: 129, law: 193, science: 300}

  - name: if-only
    title: If only
    meaning: The speaker wishes that things were otherwise.
    roles: {wish: what is wished for}
    patterns:
      - if only wish:([@subject-pronoun | word="someone|somebody"] [upos!="PUNCT"]) REST
      - if only wish:([xpos="DT|PRP$|NNP|NNS|JJR"] [upos="ADJ|NOUN|PROPN"]{0,3} [xpos="VBD" | word="would|could"]) REST
    examples: [If only I knew!, If only the train had been on time.]
    near_misses: ["Come, if only for an hour."]
    precision: 0.8
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 17, encyclopedia: 14, fiction: 44, government: 6, law: 2}

  - name: what-if
    title: What if
    meaning: The speaker raises a possibility, as a worry or a suggestion.
    roles: {possibility: what is supposed}
    patterns:
      - what if possibility:[word!="any|anything"] REST
    examples: ["What if it rains?"]
    near_misses: ["What, if anything, did he say?"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 63, encyclopedia: 17, fiction: 29, government: 2}

  - name: how-about
    title: How about
    meaning: The speaker suggests something, or turns to it as a new topic.
    roles: {topic: what is suggested}
    patterns:
      - how|what about topic:(NP|[upos!="PUNCT"]) REST
    examples: ["How about lunch?", "What about the children?"]
    near_misses: ["What is it about?"]
    foils: ["how|what > why"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2375, encyclopedia: 8, fiction: 34, law: 1, science: 2}

  - name: why-not
    title: Why not
    meaning: The speaker suggests an action, in the form of a question.
    roles: {action: what is suggested}
    patterns:
      - why not ADV? action:[upos="VERB|NOUN|AUX"] REST
      - why do n't you|we|i ADV|all|both? action:[upos="VERB|NOUN" & lemma!="like|want|know|believe|think|care|understand"] REST
    examples: ["Why not ask her?", "Why don't we eat out?"]
    near_misses: ["Why did he not ask her?"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 87, encyclopedia: 16, fiction: 69, government: 3}

  - name: wh-the-hell
    title: What on earth
    meaning: The speaker asks with surprise or annoyance, and can think of no answer.
    roles: {asked: the question word}
    patterns:
      - asked:@wh (in? the bloody? @expletive|on earth|in the world|in @expletive|in [word="heaven|god"] 's name)
    examples: ["What on earth is that?", "Where the hell have you been?"]
    near_misses: ["What is the earth made of?"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 62, encyclopedia: 28, fiction: 115}

  - name: cant-help
    title: Can't help
    meaning: Someone is unable to keep from doing something.
    roles: {action: what they do in spite of themselves}
    patterns:
      - can|ca|could not|n't|hardly|scarcely|never PRON? ADV? help action:(but ADV? *|ADV? VBG) REST
      - can|ca|could not|n't|hardly|scarcely ADV? help action:[word=".*ing"] REST
    examples: [I can't help laughing., She could not help but notice.]
    near_misses: [I can't help you.]
    foils: ["help > aid"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 37, encyclopedia: 12, fiction: 122, government: 3}

  - name: might-as-well
    title: Might as well
    meaning: There is no reason not to do something, since nothing better is at hand.
    roles: {action: what may be done}
    patterns:
      - might|may just? as well action:[upos!="PUNCT" & word!="as"] REST
    examples: [We might as well go home.]
    near_misses: [We might go as well.]
    foils: ["as > so"]
    precision: 0.7
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 22, encyclopedia: 9, fiction: 93, government: 5, law: 3, science: 2}

  - name: worth-doing
    title: Worth doing
    meaning: An action would repay the effort.
    roles: {action: what repays the effort}
    patterns:
      - worth (it|while|PRP$ while)? ADV? action:[xpos="VBG" | word=".*ing" & word!="nothing|something|anything|everything"] REST
    examples: [The book is worth reading.]
    near_misses: [The book is worth nothing.]
    foils: ["worth > worthy"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 128, encyclopedia: 50, fiction: 106, government: 16, law: 1, science: 47}

  - name: no-point-in
    title: No point in
    meaning: An action would be useless.
    roles: {action: what would be useless}
    patterns:
      - no|any|little|much ADJ? point|use|sense|good (at all)? in? PRON? ADV? action:VBG REST
      - what {be} the point|use|sense of|in action:VBG REST
      - no point|use|sense in? action:[word=".*ing" & upos!="PRON|ADP"] REST
    examples: [There is no point in waiting., It's no use crying.]
    near_misses: [There is no point on the map.]
    foils: ["in > at"]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 9, encyclopedia: 6, fiction: 87, government: 2, law: 2}

  - name: the-fact-that
    title: The fact that
    meaning: A noun says what kind of thought or fact a clause expresses.
    roles: {noun: the kind of thought, content: what it says}
    head: noun
    patterns:
      - noun:[@content & upos="NOUN"] content:([word="that" & xpos!="WDT" & deprel!="det"] [upos!="VERB|AUX|PUNCT"]) REST
      - noun:fact content:(that *) REST
    unless:
      - in noun:fact
    examples: [The fact that he lied upset her., We have no evidence that it works.]
    near_misses: [The idea that won was mine.]
    foils: ["that > which"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 252, encyclopedia: 1747, fiction: 581, government: 1089, law: 2533, science: 672}

  - name: the-thing-is
    title: The thing is
    meaning: The speaker announces that the main point comes next.
    roles: {noun: the kind of point, content: the point}
    head: noun
    patterns:
      - <s>|the|my|our ADJ{0,2} noun:@shell (of the matter|here|, though ,|, however ,|though)? is|was is? content:(that *|,|<":"> *|i|he|she|we|they|you|it|there|nobody) REST
      - the ADJ{0,2} noun:@shell with NP is|was content:(that *) REST
    examples: ["The thing is, I have no money.", The problem is that nobody came.]
    near_misses: [The thing is broken.]
    precision: 0.95
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 105, encyclopedia: 77, fiction: 143, government: 58, law: 61, science: 25}

  - name: double-genitive
    title: Double genitive
    meaning: Something is one of those that belong to someone.
    roles: {thing: what is had, owner: who has it}
    patterns:
      - thing:NOUN of owner:[@independent-possessive & word!="his"]
      - thing:NOUN of owner:his _after:</s>|[upos="PUNCT|AUX|ADP|CCONJ|SCONJ|PRON|DET" & !@quote | xpos="VBD|VBZ"]
      - thing:NOUN of owner:(@determiner? [upos="NOUN|PROPN"]{1,3} 's) _after:</s>|[upos="PUNCT|AUX|ADP|CCONJ|SCONJ|PRON|DET" & !@quote | xpos="VBD|VBZ"]
    examples: [She is a friend of mine., A cousin of John's is staying with us.]
    near_misses: [She is a friend of his sister.]
    foils: ["mine > my", "yours > your", "hers > her", "ours > our", "theirs > their"]
    precision: 0.85
    recall: 0.85
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 480, encyclopedia: 234, fiction: 469, government: 44, law: 32, science: 6}

  - name: one-of-the-most
    title: One of the best
    meaning: Something is among the few that have the most of a quality.
    parent: superlative
    roles: {quality: the quality}
    patterns:
      - one of (the|PRP$|the? [upos="NOUN|PROPN"]{1,3} 's) very|NUM? quality:([word="most|least"] [upos="ADJ|ADV|VERB"]|JJS|RBS)
    examples: [It is one of the best films of the year.]
    near_misses: [It is one of the films that I like.]
    foils: ["one > any"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 1006, encyclopedia: 1613, fiction: 135, government: 186, law: 19, science: 69}

  - name: the-adjective
    title: The rich
    meaning: An adjective alone names all the people who have that quality.
    roles: {quality: what the people share}
    patterns:
      - the ADV? quality:[@people-adjective & xpos!="JJR|JJS|NNP|NNS|NNPS"] _after:</s>|[upos="AUX|ADP|SCONJ|PRON|DET|PART" | @stop | xpos="VBP|VBD|VB|RB"]
      - the ADV? quality:[@people-adjective & xpos!="JJR|JJS|NNP|NNS|NNPS"] _after:([word=",|and|or"] [upos!="ADJ|NOUN|VERB|ADV"])
      - the quality:@people-adjective and|or @people-adjective _after:[upos!="NOUN|ADJ|PROPN"]
      - the very? quality:old and|or the? young
      - the very quality:old _after:[upos!="NOUN|ADJ|PROPN"]
    examples: [The rich should help the poor.]
    near_misses: [The rich man helped us.]
    precision: 0.9
    recall: 0.75
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 49, encyclopedia: 323, fiction: 319, government: 247, law: 28, science: 16}

  - name: hedge-kind-of
    title: Kind of
    meaning: The speaker softens a word, as only roughly right.
    roles: {hedged: the word that is softened}
    head: marker
    patterns:
      - _before:<s>|[upos!="DET|ADJ|NUM" & xpos!="PRP$|POS|WP|WDT" & word!="that|this|what"] marker:kind|sort of (a|an)? hedged:[upos!="PUNCT" & word!="you"]
      - marker:kinda|sorta hedged:[upos!="NOUN|PUNCT"]
    examples: [I kind of like it., It was sort of strange.]
    near_misses: [It is a kind of bird.]
    foils: ["kind|sort > type"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2222, encyclopedia: 180, fiction: 34, government: 7, law: 2}

  # Infinitives
  - name: in-order-to
    title: In order to
    meaning: An action is done for a purpose.
    roles: {purpose: what is aimed at}
    patterns:
      - (in order|so as) (for NP)? purpose:(not? to not? ADV? [upos!="DET|PUNCT"]) REST
    examples: [She left early in order to catch the train.]
    near_misses: [Put the books in order.]
    foils: ["to > for"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 46, encyclopedia: 1114, fiction: 157, government: 383, law: 647, science: 525}

  - name: for-to
    title: Infinitive with its own subject
    meaning: '"For" brings in the one who is to do what the infinitive says.'
    roles: {subject: who is to act, action: what they are to do}
    head: action
    patterns:
      - marker:for; action:* -mark-> marker; action -mark-> to; action -nsubj-> subject:*
      - for subject:(me|you|him|her|us|them|it|anyone|someone|everyone|people|there) ADV|{not}? to ADV? action:VB REST
      - _before:[upos="ADJ" | lemma="time|wait|arrange|way|need|enough|order|chance|room|reason|plan|long|like"] for subject:NP not? to ADV? action:VB REST
    examples: [It is time for us to go., We waited for the rain to stop.]
    near_misses: [This letter is for you.]
    foils: ["for > that"]
    precision: 0.9
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 690, encyclopedia: 1511, fiction: 622, government: 503, law: 350, science: 176}

  - name: wh-infinitive
    title: What to do
    meaning: A question about what one should or can do is put without a subject.
    roles: {asked: the question word, action: what is to be done}
    patterns:
      - asked:([@wh & word!="which|whom" | word="whether"] [upos="NOUN" | word="much|many|long|far|best|else|often"]{0,2}) (or not)? not? to ADV? action:[xpos="VB" | upos="VERB" & deprel!="amod"] REST
      - _before:[upos!="ADP"] asked:([word="which|whom"] [upos="NOUN|NUM"]{0,2}) to ADV? action:VB REST
    examples: [I don't know what to do., Show me how to tie it.]
    near_misses: [I don't know what he did.]
    foils: ["to > for"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 396, encyclopedia: 470, fiction: 399, government: 83, law: 28, science: 70}

  # Tense, aspect and mood
  - name: going-to
    title: The future with "going to"
    meaning: Something is intended, or can be foreseen from how things are now.
    roles: {action: what will happen}
    patterns:
      - going to ADV|{not}? action:[upos="VERB|AUX" & word!="bed"] REST
      - gon na ADV? action:[deprel!="punct" | @quote] REST
      - '{be} ADV|{not}? going to action:[word="rain|snow|work|help|cost|need|hurt|win|change"] _after:[upos!="ADP|NOUN"]'
    examples: [It is going to rain., We're gonna win.]
    near_misses: [She is going to school.]
    foils: ["to > for"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2949, encyclopedia: 496, fiction: 662, government: 103, law: 8, science: 6}

  - name: used-to
    title: Used to
    meaning: Something was a habit or a state in the past, and is no longer.
    roles: {action: the former habit or state}
    head: auxiliary
    patterns:
      - _before:[upos="PRON|NOUN|PROPN|ADV|CCONJ|PART"] auxiliary:used to ADV? action:[xpos="VB" | upos="AUX"] REST
      - did ...{0,3} auxiliary:use to action:VB REST
      - _before:who|that|which auxiliary:used to action:VB REST
    unless:
      - '{be}|{get}|{become} ADV|{not}{0,2} auxiliary:used'
      - auxiliary:[word="used" & deprel="acl"] to [word!="be"]; _noun:* -acl-> auxiliary; auxiliary !-nsubj-> *
      - auxiliary:used -aux-> {be}
    examples: [She used to live here., There used to be a mill.]
    near_misses: [This knife is used to cut bread., I am used to the noise.]
    foils: ["to > for"]
    precision: 0.95
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 840, encyclopedia: 213, fiction: 345, government: 18, law: 10, science: 48}

  - name: be-used-to
    title: Being used to
    meaning: Something is familiar to someone, and so no longer troubles them.
    roles: {familiar: what has become familiar}
    patterns:
      - '[lemma="be|get|become|grow" & word!="being|be"] PRON? ADV|{not}{0,3} used to familiar:[xpos!="VB|RB" & upos!="PUNCT"] REST'
      - '{get}|{grow}|{become} ADV? used to familiar:[deprel!="punct" | @quote] REST'
    examples: [I am used to the noise., She got used to driving on the left.]
    near_misses: [She used to drive., It is used to cut bread.]
    foils: ["to > for"]
    precision: 0.75
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 57, encyclopedia: 42, fiction: 61, government: 3, law: 1, science: 2}

  - name: had-better
    title: Had better
    meaning: The speaker advises an action, and hints at trouble if it is not done.
    roles: {action: what is advised}
    patterns:
      - had|'d (n't? PRP)? ADV? better|best not|ADV? action:[upos="VERB|AUX" & xpos!="VBN|VBG" | xpos="NN" & deprel!="obj|compound"] REST
      - _before:you|we|i better not? action:VB|VBP REST
    examples: [You had better go., We'd better not be late.]
    near_misses: [They had better seats than we did.]
    foils: ["had > has"]
    precision: 1.0
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 52, encyclopedia: 6, fiction: 223, government: 5, law: 4}

  - name: would-rather
    title: Would rather
    meaning: Someone prefers one thing to another.
    roles: {preferred: what is preferred}
    patterns:
      - would|'d (n't? NP)? ADV|{not}{0,2} rather|sooner preferred:[word!="than" & upos!="PUNCT"] REST
    examples: [I would rather stay at home., She'd sooner walk.]
    near_misses: [It would be rather cold.]
    foils: ["rather > prefer"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 110, encyclopedia: 21, fiction: 133, government: 1}

  - name: have-to
    title: Have to
    meaning: Circumstances or rules make an action necessary.
    roles: {action: what is necessary}
    head: auxiliary
    patterns:
      - auxiliary:{have} ADV? got? to ADV? action:[upos="VERB|AUX" & deprel!="amod"] REST
      - auxiliary:got ta action:* REST
    unless:
      - auxiliary:{have} to do with
      - what|all|anything|something ...{1,3} auxiliary:{have} to offer|say
    examples: [I have to leave now., You've got to see this.]
    near_misses: [It has to do with money., I have a letter to write.]
    foils: ["to > for"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 4593, encyclopedia: 1792, fiction: 1049, government: 501, law: 156, science: 154}

  - name: about-to
    title: About to
    meaning: Something is on the point of happening.
    roles: {action: what is near}
    patterns:
      - about to ADV? action:[upos="VERB|AUX" & deprel!="amod"] REST
    examples: [The train is about to leave.]
    near_misses: [We talked about the train.]
    foils: ["to > for"]
    precision: 0.9
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 78, encyclopedia: 127, fiction: 182, government: 38, law: 47, science: 1}

  - name: supposed-to
    title: Supposed to
    meaning: Something is expected by a rule, a plan or common report.
    roles: {action: what is expected}
    patterns:
      - supposed to ADV? action:[deprel!="punct" | @quote] REST
    examples: [You are supposed to wear a tie.]
    near_misses: [I supposed that he was right.]
    foils: ["to > for"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 358, encyclopedia: 158, fiction: 52, government: 38, law: 14, science: 6}

  - name: able-to
    title: Able to
    meaning: Someone has, or lacks, the ability or the chance to do something.
    roles: {action: what can or can't be done}
    patterns:
      - able|unable ADV? to ADV? action:[deprel!="punct"] REST
    examples: [She was able to swim ashore.]
    near_misses: [She is an able swimmer.]
    foils: ["to > for"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 542, encyclopedia: 2260, fiction: 515, government: 484, law: 257, science: 407}

  - name: perfect
    title: Perfect
    meaning: An earlier event is seen from a later time, at which it still matters.
    roles: {auxiliary: a form of "have", verb: the earlier event}
    head: auxiliary
    patterns:
      - auxiliary:{have}|'ve|'s|'d PRON? ADV|{not}{0,3} been ADV{0,3} verb:[xpos="VBN|VBG" & upos="VERB" & deprel!="amod"]
      - auxiliary:[lemma="have" & upos="AUX"] ADV|{not}{0,3} verb:[xpos="VBN|VBD" & word!="got"]
      - auxiliary:{have}|'ve; verb:[xpos="VBN" & word!="got"] -aux-> auxiliary
      - auxiliary:{have}|'ve|'s|'d PRON? ADV|{not}{0,3} verb:been
    examples: [She has left., "Have you ever seen a whale?"]
    near_misses: [She has a car.]
    foils: ["has|had > does", "have > do"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 17506, encyclopedia: 36856, fiction: 29488, government: 20245, law: 11402, science: 5114}

  - name: progressive
    title: Progressive
    meaning: An event is seen from within, while it is going on.
    roles: {auxiliary: a form of "be", verb: the event in progress}
    head: auxiliary
    patterns:
      - auxiliary:{be} ADV|{not}{0,2} being ADV{0,2} verb:VBN
      - auxiliary:[lemma="be" & deprel="aux"]; verb:VBG -aux-> auxiliary
      - auxiliary:[lemma="be" & deprel!="cop"] ADV|{not}{0,2} verb:[xpos="VBG" & deprel!="amod"]
      - auxiliary:{be} ADV|{not}{0,2} verb:being
    unless:
      - auxiliary:{be} ...{0,3} (going to VB|going to rain|gon na)
    examples: [She is reading., "Were they waiting for us?"]
    near_misses: [She likes reading., It is going to rain.]
    foils: ["is|was > has", "are|were > have"]
    precision: 0.95
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 13026, encyclopedia: 8177, fiction: 7817, government: 3349, law: 998, science: 634}

  - name: modal-perfect
    title: Modal perfect
    meaning: The speaker judges what was possible, likely or right in the past.
    parent: perfect
    roles: {modal: the judgment, verb: the past event}
    patterns:
      - modal:[@modal & upos="AUX"] n't? NP? ADV|{not}|to{0,3} have|'ve ADV|{not}{0,2} (been ADV{0,2})? verb:[xpos="VBN|VBD|VBG"]
    examples: [You should have called., He can't have seen us.]
    near_misses: [You should have a rest.]
    foils: ["have > do"]
    precision: 1.0
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2148, encyclopedia: 2769, fiction: 4122, government: 906, law: 1581, science: 341}

  - name: keep-doing
    title: Keep doing
    meaning: An action goes on, or is repeated again and again.
    roles: {action: what goes on}
    patterns:
      - ({keep} on?|{go} on|{carry} on) ADV? action:[xpos="VBG" & deprel!="amod"] REST
      - '{keep} on? action:[word=".*ing" & upos!="PRON|ADP" & deprel!="amod|compound"] REST'
    examples: [She keeps asking questions., They went on talking.]
    near_misses: [She keeps bees.]
    foils: ["kept > held", "keep > hold", "keeps > holds"]
    precision: 0.95
    recall: 0.9
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 503, encyclopedia: 128, fiction: 191, government: 48, law: 3, science: 6}

  - name: end-up-doing
    title: End up doing
    meaning: Someone finally does something that was not planned.
    roles: {action: the outcome}
    patterns:
      - '{end}|{wind}|wound up ADV|{not}{0,2} action:[xpos="VBG" | word=".*ing" & upos!="PRON" & deprel!="amod"] REST'
    examples: [We ended up walking home.]
    near_misses: [He wound up the clock.]
    foils: ["up > off"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 279, encyclopedia: 168, government: 2, science: 1}

  - name: imperative
    title: Imperative
    meaning: The speaker tells or asks the hearer to do something.
    roles: {verb: what is to be done}
    head: verb
    patterns:
      - verb:[xpos="VB" & deprel="root"]; verb !-nsubj|csubj|expl|mark-> *; verb !-aux-> [word!="do"]
      - _before:<s>|@quote [word="please|just|now|so|then|never|always|oh|and|but|kindly|,"]{0,3} (do n't|not)? ADV? verb:[xpos="VB" & word!="do"]
      - please ,? (do n't|not)? verb:[xpos="VB|VBP"]; verb !-nsubj-> *
      - <s> PUNCT? if|when|before|after|once ...{2,20} _pause:, please|just? (do n't|not)? verb:VB
    unless:
      - verb:let 's|us
      - verb:thank|hope|love|guess|see|have you|it|to|CD|PROPN
      - verb:VB [word!=","]{0,25} @question-mark
    examples: [Close the door., Please don't go., "If it rains, take a taxi."]
    near_misses: [They close the door at six.]
    precision: 0.8
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 5504, encyclopedia: 3191, fiction: 4784, government: 562, law: 1124, science: 573}

  - name: lets
    title: Let's
    meaning: The speaker proposes that they and the hearer do something together.
    roles: {action: what is proposed}
    patterns:
      - let 's not|ADV|all{0,2} action:[deprel!="punct"] REST
      - _before:<s>|[upos="PUNCT|CCONJ|ADV|INTJ"] let us not|ADV|all{0,2} action:[upos="VERB|AUX" & word!="know"] REST
    examples: [Let's go home., Let us begin.]
    near_misses: [They let us go home.]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 672, encyclopedia: 92, fiction: 334, government: 438, law: 11, science: 38}

  - name: emphatic-do
    title: Emphatic "do"
    meaning: The speaker insists that something is so, against a doubt or a denial.
    roles: {auxiliary: the stressed "do", verb: what is insisted on}
    head: auxiliary
    patterns:
      - auxiliary:[word="do|does|did" & upos="AUX"] [upos="ADV" & word!="not|n't|never|so"]{0,2} verb:[xpos="VB|VBP"]
      - _before:[upos="PRON|ADV"] auxiliary:do|does|did (, however ,|in fact|indeed)? verb:[xpos="VB"]
    examples: [I do like it., She did warn you.]
    near_misses: [I do not like it., "Did she warn you?"]
    foils: ["do > are", "does > is", "did > was"]
    precision: 0.9
    recall: 0.95
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 2443, encyclopedia: 620, fiction: 904, government: 113, law: 204, science: 153}

  - name: wish-counterfactual
    title: Wishing it were so
    meaning: Someone wants something that is not so, and the past tense marks it as unreal.
    roles: {verb: the wishing, wish: what is not so}
    head: verb
    patterns:
      - verb:[lemma="wish" & upos!="NOUN"] ADV? that? wish:(NP ADV? [xpos="VBD|VBN" | word="would|could|'d|were|had|might"]) REST
    examples: [I wish I knew., She wishes he would call.]
    near_misses: [I wish you luck., We wish to leave.]
    foils: ["wish > want"]
    precision: 1.0
    recall: 1.0
    measured: Model-labelled, on 20 random matches and 20 new sentences.
    frequencies: {conversation: 759, encyclopedia: 55, fiction: 393, government: 17}
