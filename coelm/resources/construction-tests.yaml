# The templates of construction_form and construction_meaning. A model wrote them.
#
# A template gives twins. The first has the left side of each [left|right], and the left side of <left|right> is its
# right answer. The second has the right sides. So each answer is right once and wrong once.
# {thing} is a random word of that list, and {thing2} another. {size.1} is the second form of a word such as old/older.
# In a test of meaning, both twins name their people and things in the same order.

lists:
  name: Anna Mary Susan Laura Emma Julia Karen Lucy Peter David John Mark Tom Paul James Henry
  she: Anna Mary Susan Laura Emma Julia Karen Lucy Sarah Helen
  he: Peter David John Mark Tom Paul James Henry George Frank
  person: teacher doctor farmer lawyer driver singer waiter pilot nurse baker painter manager
  thing: table chair lamp bag clock mirror basket ladder camera blanket bottle bicycle
  place: kitchen garden station market library harbour museum school hotel hospital
  adj: useful important valuable familiar attractive helpful interesting precious
  trait: careful patient cheerful nervous helpful polite confident generous
  size: big/bigger/biggest small/smaller/smallest heavy/heavier/heaviest cheap/cheaper/cheapest light/lighter/lightest large/larger/largest
  mood: angry/angrier happy/happier sad/sadder calm/calmer sleepy/sleepier hungry/hungrier
  adv: slowly quickly quietly carefully calmly patiently cheerfully eagerly
  nice: beautiful wonderful lovely pleasant busy tiring difficult memorable
  state: tired dizzy wet dirty sleepy muddy
  num: three four five six seven ten twelve
  unit: day week month year
  take: take/took/taken/taking hide/hid/hidden/hiding steal/stole/stolen/stealing break/broke/broken/breaking choose/chose/chosen/choosing draw/drew/drawn/drawing shake/shook/shaken/shaking
  fix: clean/cleaned/cleaning move/moved/moving carry/carried/carrying repair/repaired/repairing sell/sold/selling wash/washed/washing buy/bought/buying borrow/borrowed/borrowing
  go: leave/left/leaving sing/sang/singing dance/danced/dancing wait/waited/waiting resign/resigned/resigning pay/paid/paying apologize/apologized/apologizing
  pushed: pushed elbowed fought talked danced joked bluffed charmed
  talked: talked tricked bullied fooled shamed
  # These verbs are made up, so that only the construction can say who did what.
  blick: blick gorp florp zorp krell prask snarp twisk glurk dax frell moop

construction_form:
  equative:
    tests: as needs a second as, and not than
    templates:
      - The {thing} was [as|more] {adj} to the {person} <as|than> the {thing2} was.
      - "{name} is [just as|far more] {trait} in the {place} <as|than> {name2} is."
      - They own [as many|many more] {thing}s from the {place} <as|than> we do.
      - The {thing} was [as|more] {adj} to the {person} who {fix.1} it for {name} <as|than> it was to us.
  comparative:
    tests: a comparative takes than
    templates:
      - "{name} bought [a {size.1}|as {size.0} a] {thing} at the {place} <than|as> {name2} did."
      - The {thing} looks [{size.1}|as {size.0}] from the {place} <than|as> ours does.
      - "{name} works [less|as] {adv} in the {place} <than|as> {name2} does."
      - "{name} is [less|as] {trait} when working as a {person} <than|as> {name2} is."
  comparative-correlative:
    tests: the second clause begins with the and a comparative
    templates:
      - "[The longer|While] the {person} waited in the {place}, <the {mood.1} she got|she got {mood.1}>."
      - "[The more often|Whenever] {name} visits the {place}, <the {mood.1} we feel|we feel {mood.1}>."
      - "[The harder|As] the {person}s worked on the {thing}, <the {mood.1} they became|they became {mood.1}>."
      - "[The more|After] the {person} who {fix.1} the {thing} complained about it, <the {mood.1} we got|we got {mood.1}>."
  way:
    tests: the possessive agrees with the subject
    templates:
      - "[I|We] then {adv} {pushed} <my|our> way into the {place}."
      - The [girl behind the men|girls behind the man] {adv} {pushed} <her|their> way to the front.
      - "[You|They] have all {adv} {pushed} <your|their> way past the {person}."
      - The [{person}s that {he} knows|man that the {person}s know] {adv} {pushed} <their|his> way out.
  aann:
    tests: a comes before an adjective, a numeral and a plural, in that order
    templates:
      - The {person}s spent [a|all] <{nice} {num}|{num} {nice}> {unit}s at the {place}.
      - "{name} has had a {nice} [{num}|first] full working <{unit}s|{unit}> at the {place}."
      - We stayed for [a good {num}|a single] long, {nice} <{unit}s|{unit}> in all.
  so-that:
    tests: so takes a clause with that
    templates:
      - The {thing} was [so|more] {adj} to the {person} <that we kept it|than we expected>.
      - "{name} spoke [so|too] {adv} at the {place} <that we all smiled|for us to mind>."
      - The {person} was [so|less] {trait} with the {thing} <that people stared|than people said>.
      - The {thing} was [so|more] {adj} to those who saw that it worked <that we kept it|than we expected>.
  such-that:
    tests: such a takes a clause with that
    templates:
      - It was [such a {size.0}|a {size.1}] {thing} for the {place} <that we sold it|than we had planned>.
      - "{name} is [such a {trait}|as {trait} a] {person} these days <that everyone talks|as anyone here>."
      - They had [such a|a more] {nice} time at the {place} <that they said so|than they expected>.
      - "{name} had [such a|a more] {nice} day with those who came <that we all noticed|than we all thought>."
  too-to:
    tests: too takes an infinitive
    templates:
      - The {thing} was [too {size.0}|{size.1}] in the end <to use|than ours>.
      - "{name} felt [too|more] {trait} that morning <to speak|than usual>."
  enough-to:
    tests: enough takes an infinitive
    templates:
      - The {thing} is [{size.0} enough|{size.1}] these days <to use|than ours>.
      - "{name} was [{trait} enough|less {trait}] last {unit} <to win|than us>."
      - The {thing} is [{size.0} enough|{size.1}], as {name} knows, <to use|than ours>.
  either-or:
    tests: either is followed by or
    templates:
      - "{name} will take [either|both] the {thing} from the {place} <or|and> the {thing2}."
      - "[Either|Neither] the {person} from the {place} <or|nor> the {person2} will come."
      - They are [either|both] {trait} at the {place} <or|and> {trait2} at home.
      - We must [either|neither] {fix.0} the {thing} that {name} and {name2} own <or|nor> {take.0} it.
  neither-nor:
    tests: neither is followed by nor
    templates:
      - "{name} liked [neither|both] the {thing} in the {place} <nor|and> the {thing2}."
      - "[Neither|Both] the {person}s at the {place} <nor|and> the {person2}s agreed."
      - We will [neither|either] {fix.0} the {size.0} {thing} <nor|or> {take.0} it.
      - They found [neither|both] the {person} who had {take.2} a {thing} or two <nor|and> the {person2}.
  both-and:
    tests: both is followed by and
    templates:
      - They thanked [both|either] the {person} from the {place} <and|or> the {person2}.
      - The {thing} is [both|not only] {adj} to the {person} <and|but also> {size.0}.
      - "{name} has [both|neither] {fix.1} the {size.0} {thing} <and|nor> {take.2} it."
      - "[Both|Either] the {person} who {fix.1} a {thing} or two <and|or> the {person2} will come."
  not-only:
    tests: not only is followed by but
    templates:
      - "{name} {fix.1} [not only|both] the {thing} in the {place} <but|and> the {thing2}."
      - The {person} is [not only|neither] {trait} with the children <but|nor> {trait2}.
      - We spoke [not only|either] to the {person} at the {place} <but|or> to {name}.
      - They [not only|neither] {fix.1} the {thing} that the {person} had {take.2} <but|nor> {fix2.1} it.
  tag-question:
    tests: the tag repeats the auxiliary
    templates:
      - "{she} [has {take.2}|is {take.3}] the {thing}, <hasn't|isn't> she?"
      - The {person}s [will|can] {fix.0} the {thing}, <won't|can't> they?
      - "{he} [{fix.1}|was {fix.2}] the {thing} in the {place}, <didn't|wasn't> he?"
      - The {person} who [has {take.2} the {thing} will leave|will {take.0} the {thing} has left], <won't|hasn't> she?
  so-do-i:
    tests: so or neither repeats the auxiliary and the polarity
    templates:
      - "{name} [has {take.2}|is {take.3}] a {thing}, and so <has|is> {name2}."
      - The {person} [will|won't] {fix.0} the {thing}, and <so|neither> will {name}.
      - "{name} [can't|didn't] {fix.0} the {thing}, and neither <can|did> {name2}."
      - The {person} who [can {go.0} has arrived|has arrived can {go.0}], and so <has|can> {name}.
  negative-inversion:
    tests: after a negative adverb, the auxiliary comes before the subject
    templates:
      - "[Never|Twice] in the last {num} {unit}s <has {name}|{name} has> {take.2} a {thing}."
      - "[Not once|Quite often] during that {nice} {unit} <did we {go.0}|we {go.1}>."
      - "[Only after|Soon after] the {person} had {take.2} the {thing} <did they {go.0}|they {go.1}>."
      - "[Only|Sometimes] when the {person} who {fix.1} the {thing} is here <do we {go.0}|we {go.0}>."
  no-sooner-than:
    tests: no sooner is followed by than
    templates:
      - "[No sooner|Hardly] had {name} {take.2} the {thing} <than|when> the {person} came in."
      - The {person} had [no sooner|only just] reached the {place} <than|when> it began to rain.
      - We had [no sooner|barely] {fix.1} the {thing} <than|when> {name} called.
      - "[No sooner|Scarcely] had the {person} who {fix.1} the {thing} left the {place} <than|when> it rained."
  perfect:
    tests: have takes a past participle
    templates:
      - "[Has|Did] the {person} from the {place} <{take.2}|{take.0}> the {thing}?"
      - "{name} [has|will] almost certainly <{take.2}|{take.0}> the {thing}."
      - Why [have|are] the {trait} {person}s <{take.2}|{take.3}> our {thing}?
      - "[Has|Will] the {person} who is {fix.2} the {thing} ever <{take.2}|{take.0}> one?"
  progressive:
    tests: be takes a form in -ing
    templates:
      - "[Is|Will] the {person} at the {place} <{take.3}|{take.0}> the {thing}?"
      - "{name} [is|has] almost certainly <{take.3}|{take.2}> the {thing}."
      - Why [were|did] those {trait} {person}s <{fix.2}|{fix.0}> the {thing}?
      - "[Is|Has] the {person} who will {fix.0} the {thing} really <{take.3}|{take.2}> it?"
  passive:
    tests: a passive verb has no object, and may have by
    templates:
      - The {person} [was|has] very {adv} thanked <by the|the> {person2}.
      - "[Was|Has] the {person} from the {place} visited <by {name}|{name}>?"
      - "{name} [is|has] almost always admired <by the|the> {person}s."
      - "[Was|Has] the {person} who will {fix.0} the {thing} ever thanked <by {name}|{name}>?"
  modal-perfect:
    tests: a modal and have take a past participle
    templates:
      - "{name} [should have|should] very {adv} <{take.2}|{take.0}> the {thing}."
      - The {person}s [might have|might] quite easily <{take.2}|{take.0}> it.
      - You [must have|must be] somehow or other <{take.2}|{take.3}> the {thing}.
  make-causative:
    tests: make and let take an infinitive without to
    templates:
      - "{name} [made|forced] the {person} from the {place} <{fix.0}|to {fix.0}> the {thing}."
      - They [let|allowed] the {trait} {person}s <{take.0}|to {take.0}> the {thing}.
      - Nobody can [make|persuade] that {trait} {person} <{go.0}|to {go.0}> now.
      - We [made|got] the {person} who had {take.2} the {thing} <{go.0}|to {go.0}> at once.
  into-causative:
    tests: the verb takes into and a form in -ing
    templates:
      - "{name} [{talked}|told] the {trait} {person} <into {fix.2}|to {fix.0}> the {thing}."
      - They [{talked}|prevented] the {person} at the {place} <into|from> {go.2}.
      - Who [{talked}|asked] those {trait} {person}s <into {take.3}|to {take.0}> it?
      - We [{talked}|advised] the {person} who had {take.2} the {thing} <into {go.2}|to {go.0}>.
  prevent-from:
    tests: the verb takes from and a form in -ing
    templates:
      - "{name} [prevented|wanted] the {person} at the {place} <from {go.2}|to {go.0}>."
      - The rules [prohibit|require] all {trait} {person}s <from {fix.2}|to {fix.0}> {thing}s.
      - We [dissuaded|accused] the {trait} {person} <from|of> {take.3} the {thing}.
      - We [prevented|allowed] the {person} who had {take.2} the {thing} <from {go.2}|to {go.0}>.
  perception-complement:
    tests: a verb of perception takes an infinitive without to
    templates:
      - "{name} [saw|expected] the {person} from the {place} <{take.0}|to {take.0}> the {thing}."
      - We [heard|advised] the {trait} {person}s <{go.0}|to {go.0}> yesterday.
      - Did you [watch|want] that {trait} {person} <{fix.0}|to {fix.0}> it?
      - We [watched|expected] the {person} who had {take.2} the {thing} <{go.0}|to {go.0}>.
  spend-time-doing:
    tests: spend takes a form in -ing, where it takes has an infinitive
    templates:
      - "[{name} spent|It took {name}] {num} whole {unit}s <{fix.2}|to {fix.0}> the {thing}s."
      - The {person}s [wasted|needed] the whole {unit} <{fix.2}|to {fix.0}> {thing}s.
      - "[We will spend|It will take] about {num} hours <{fix.2}|to {fix.0}> it."
      - "[The {person} spent|It took the {person}] {num} {unit}s, as {name} knows, <{fix.2}|to {fix.0}> it."
  existential:
    tests: the verb agrees with the noun that follows it
    templates:
      - There [is|are] probably still <a {thing}|some {thing}s> in the {place}.
      - There [seems|seem] to the {person}s to be <one {thing}|two {thing}s> missing.
      - "[Was|Were] there really only <one {person}|{num} {person}s> at the {place}?"
      - There [was|were], as the {person}s told {name}, <one {thing}|two {thing}s> left.
  reflexive:
    tests: the reflexive agrees with the subject
    templates:
      - The [man who met the {person}s|men who met the {person}] then {adv} introduced <himself|themselves>.
      - The [girls near the woman|woman near the girls] {adv} introduced <themselves|herself>.
      - "[I, unlike the {person}s,|The {person}s, unlike me,] {adv} blamed <myself|themselves>."
      - The [{person}s that {he} likes|man that the {person}s like] never blamed <themselves|himself>.
  indirect-question:
    tests: an indirect question keeps the subject before the verb
    templates:
      - "[I wonder which|Which] {thing} from the {place} <{name} has|has {name}> {take.2}[.|?]"
      - "[Nobody knows how|How] many of the {thing}s <the {person} will|will the {person}> {fix.0}[.|?]"
      - "[They asked what|What] kind of {thing} <we were|were we> {fix.2}[.|?]"
      - "[Tell me which|Which] of the {thing}s that were in the {place} <{name} has|has {name}> {take.2}[.|?]"
  would-rather:
    tests: would rather takes than and a bare infinitive
    templates:
      - "{name} [would rather|prefers to] very {adv} <{go.0} than argue|{go.0} instead of arguing>."
      - I would [rather|either] {fix.0} the {thing} <than|or> {take.0} it.
      - Would the {person} at the {place} [rather|like] just for once <{go.0}|to {go.0}>?
      - "{name} would [rather|either] {fix.0} the {thing} that the {person} has {take.2} <than|or> {go.0}."
  be-used-to:
    tests: be used to takes a form in -ing, and used to an infinitive
    templates:
      - The {person} [is used|used] to very {adv} <{fix.2}|{fix.0}> {thing}s.
      - "{name} [got|never] used to <{take.3}|{take.0}> {thing}s."
      - We [are not used|did not use] to <{go.2}|{go.0}> at the {place}.
  one-of-the-most:
    tests: one of the takes a plural
    templates:
      - That is [one of|by far] the {size.2} second-hand <{thing}s|{thing}> I own.
      - "{name} is [one of|easily] the most {trait} young <{person}s|{person}> here."
      - We met [one of|perhaps] the least {trait} local <{person}s|{person}> alive.
      - This is [one of|surely] the most {adj}, and also the {size.2}, <{thing}s|{thing}> here.
  big-mess:
    tests: after how, too, so or as, the adjective comes before the article
    templates:
      - It was [much too|really such] <{size.0} a|a {size.0}> {thing} for us.
      - I never knew [how|what] <{trait} a|a {trait}> {person} {name} was.
      - We have never had [so|such] <{nice} a|a {nice}> {unit} before.
  tough:
    tests: the infinitive lacks its object
    templates:
      - "[The {thing}|It] will be hard for the {person} to {fix.0} <by Monday|the {thing2} by Monday>."
      - That {person} is [easy|eager] for {name} to visit <on Sundays|us on Sundays>.
      - "[These {thing}s are|It is] difficult for us to {take.0} <at night|these {thing}s at night>."
      - "[The {thing}|It] was hard for the {person} to persuade {name} to {fix.0} <last {unit}|the {thing} last {unit}>."

construction_meaning:
  passive:
    tests: who acts
    templates:
      - "{name} [was {blick}ed by|has {blick}ed] {name2}. The one who did the {blick}ing was <{name2}|{name}>."
      - The {person} [is being {blick}ed by|is {blick}ing] the {person2}. The one who is acting is the <{person2}|{person}>.
      - Yesterday {name} [was {adv} {blick}ed by|{adv} {blick}ed] {name2}. That was the work of <{name2}|{name}>.
  get-passive:
    tests: who is affected
    templates:
      - "{name} [got {blick}ed by|has {blick}ed] {name2}. The one it happened to was <{name}|{name2}>."
      - The {person} keeps [getting {blick}ed by|on {blick}ing] the {person2}. The one it is done to is the <{person}|{person2}>.
      - At the {place}, {name} [got {blick}ed by|went and {blick}ed] {name2}. The victim was <{name}|{name2}>.
  ditransitive:
    tests: who has the thing now
    templates:
      - "{name} {blick}ed [{name2} the {thing}|the {thing} from {name2}]. Now the {thing} is with <{name2}|{name}>."
      - The {person} {blick}ed [the {person2} a {thing}|a {thing} from the {person2}]. The one who got it was the <{person2}|{person}>.
      - "{name} will {blick} [{name2} some {thing}s|some {thing}s from {name2}]. They will then belong to <{name2}|{name}>."
  to-dative:
    tests: who has the thing now
    templates:
      - "{name} {blick}ed the {thing} [to|from] {name2}. The one who got it was <{name2}|{name}>."
      - The {person} will {blick} a {thing} [to|from] the {person2}. It will then belong to the <{person2}|{person}>.
      - "{name} has {blick}ed some {thing}s [to|from] {name2}. Now they are with <{name2}|{name}>."
  passive-ditransitive:
    tests: who has the thing now
    templates:
      - "{name} [was {blick}ed a {thing} by|has {blick}ed a {thing} to] {name2}. It now belongs to <{name}|{name2}>."
      - The {person} [is being {blick}ed a {thing} by|is {blick}ing a {thing} to] the {person2}. Soon it will be with the <{person}|{person2}>.
      - "{name} will [be {blick}ed some {thing}s by|{blick} some {thing}s to] {name2}. The one who gets them is <{name}|{name2}>."
  for-dative:
    tests: who is to have the thing
    templates:
      - "{name} {blick}ed a {thing} [for|from] {name2}. The one who is to have it is <{name2}|{name}>."
      - The {person} is {blick}ing a {thing} [for|from] the {person2}. It will belong to the <{person2}|{person}>.
      - "{name} will {blick} some {thing}s [for|from] {name2}. They will end up with <{name2}|{name}>."
  caused-motion:
    tests: who moved
    templates:
      - "{name} {blick}ed [{name2}|past {name2}] into the {place}. The one who surely moved was <{name2}|{name}>."
      - The {person} {blick}ed [the|away from the] {person2} out of the {place}. The one who surely left was the <{person2}|{person}>.
      - "{name} will {blick} [{name2}|around {name2}] onto the stage. The one who will surely be on the stage is <{name2}|{name}>."
  intransitive-motion:
    tests: where the mover is now
    templates:
      - "{name} {blick}ed [from|to] the {place} [to|from] the {place2}. {name} is now at the <{place2}|{place}>."
      - The {person} {blick}ed [out of|into] the {place} [into|out of] the {place2}. The trip ended in the <{place2}|{place}>.
      - We will {blick} [away from|over to] the {place} [towards|from] the {place2}. Our goal is the <{place2}|{place}>.
  resultative:
    tests: who changes
    templates:
      - "{name} [{blick}ed {name2} {state}|got {state} {blick}ing {name2}]. The one who became {state} was <{name2}|{name}>."
      - The {person} will [{blick} the {person2} {state}|get {state} {blick}ing the {person2}]. The {state} one will be the <{person2}|{person}>.
      - "{name} has {blick}ed [{name2} to sleep|to sleep beside {name2}]. The one who is surely asleep is <{name2}|{name}>."
  way:
    tests: who moved
    templates:
      - "{she} {blick}ed [her way past {he}|{he}] into the {place}. The one who surely went in was <{she}|{he}>."
      - The {person}s {blick}ed [their way around the|the] {person2}s out of the {place}. Those who surely left were the <{person}s|{person2}s>.
      - "{he} will {blick} [his way past {she}|{she}] to the door. The one who will surely reach it is <{he}|{she}>."
  into-causative:
    tests: who was persuaded
    templates:
      - "{name} [{blick}ed|was {blick}ed by] {name2} into {go.2}. The one who {go.1} was <{name2}|{name}>."
      - The {person} [has {blick}ed|got {blick}ed by] the {person2} into {fix.2} the {thing}. It was {fix.1} by the <{person2}|{person}>.
      - "{name} will [{blick}|be {blick}ed by] {name2} into {go.2}. The one who will be persuaded is <{name2}|{name}>."
  make-causative:
    tests: who does the deed
    templates:
      - "{name} [made {name2}|was made by {name2} to] {blick} the {thing}. It was {blick}ed by <{name2}|{name}>."
      - The {person} [let the {person2}|was allowed by the {person2} to] {blick}. The one who {blick}ed was the <{person2}|{person}>.
      - "{name} will [make {name2} {blick}|{blick} for {name2}]. The one who will do the {blick}ing is <{name2}|{name}>."
  object-infinitive:
    tests: who is to do the deed
    templates:
      - "{name} [asked|promised] {name2} to {blick} the {thing}. The one who is to do it is <{name2}|{name}>."
      - The {person} wants [the {person2} to {blick}|to {blick} for the {person2}]. The {blick}ing would be done by the <{person2}|{person}>.
      - "{name} expects [{name2} to {blick}|to {blick} near {name2}]. The one who should {blick} is <{name2}|{name}>."
  prevent-from:
    tests: whether the deed was done
    templates:
      - "{name} {blick}ed {name2} [from|into] leaving. So {name2} <stayed|left>."
      - The {person} {blick}ed the {person2} [from|into] opening the door. So the door was <shut|open>.
      - They {blick}ed {name} [from|into] speaking. So {name} said <nothing|something>.
  perception-complement:
    tests: who does the deed
    templates:
      - "{name} [saw {name2}|was seen by {name2} to] {blick}. The one who {blick}ed was <{name2}|{name}>."
      - The {person} heard [the {person2} {blick}ing|nothing while {blick}ing the {person2}]. The {blick}ing was done by the <{person2}|{person}>.
      - "{name} [watched {name2} {blick}|{blick}ed, watching {name2}]. The one who did the {blick}ing was <{name2}|{name}>."
  let-alone:
    tests: which end of the scale is named
    templates:
      - "{name} can't lift the {thing}, [let alone|or even] the {thing2}. The heavier one must be the <{thing2}|{thing}>."
      - We can't afford the {thing}, [let alone|and not even] the {thing2}. The dearer one must be the <{thing2}|{thing}>.
      - "{name} could never {blick}, [let alone|or even] {blick2}. It must be harder to <{blick2}|{blick}>."
  much-less:
    tests: which end of the scale is named
    templates:
      - They can't pay for the {thing}, [much less|or even] the {thing2}. The one that costs more is the <{thing2}|{thing}>.
      - The {person} cannot {blick}, [much less|or even] {blick2}. It takes more skill to <{blick2}|{blick}>.
      - "{name} couldn't walk to the {place}, [much less|or even] to the {place2}. The farther one is the <{place2}|{place}>."
  comparative:
    tests: who has more of the quality
    templates:
      - "{name} is [more|less] {trait} than {name2}. The one who is ahead in that is <{name}|{name2}>."
      - The {thing} costs [more|less] than the {thing2}. The dearer one is the <{thing}|{thing2}>.
      - "{name} {blick}s [more|less] often than {name2}. The one who does it most is <{name}|{name2}>."
  equative:
    tests: who has more of the quality
    templates:
      - "{name} is [twice|not] as {trait} as {name2}. The more {trait} one is <{name}|{name2}>."
      - The {thing} is [three times|half] as {size.0} as the {thing2}. The {size.1} one is the <{thing}|{thing2}>.
      - "{name} {blick}s [twice|half] as often as {name2}. The one who does it more is <{name}|{name2}>."
  comparative-correlative:
    tests: which way two scales go together
    templates:
      - The more you {blick}, the [richer|poorer] you get. {name} {blick}s more than {name2}. So the wealthy one is <{name}|{name2}>.
      - The {size.1} a thing is, the [more|less] it sells. The {thing} is {size.1} than the {thing2}. So the better seller is the <{thing}|{thing2}>.
      - The [more|less] people {blick}, the {mood.1} they are. {name} always {blick}s, and {name2} never does. So the {mood.1} one is <{name}|{name2}>.
  too-to:
    tests: whether the deed is possible
    templates:
      - "{name} is [too {trait}|{trait} enough] to {blick}. So for {name}, {blick}ing is <impossible|possible>."
      - The {thing} was [too|not too] {size.0} to {blick}. So our attempt to {blick} it <failed|worked>.
      - The {person} came [too late|in time] to see the show. So the {person} <missed|saw> it.
  enough-to:
    tests: whether the deed is possible
    templates:
      - The {thing} is [{size.0} enough|not {size.0} enough] to {blick}. So {blick}ing it is <possible|impossible>.
      - "{name} was [near enough|too far away] to be seen. So we <saw|missed> {name}."
      - The {person} is [{trait} enough|too {trait}] to {blick}. So an attempt would <work|fail>.
  it-cleft:
    tests: who acts
    templates:
      - It was {name} [who {blick}ed {name2}|that {name2} {blick}ed]. The one who did it was <{name}|{name2}>.
      - It is the {person} that [is {blick}ing the {person2}|the {person2} is {blick}ing]. The {blick}ing is done by the <{person}|{person2}>.
      - It will be {name} who [{blick}s {name2}|{name2} {blick}s]. The one who will act is <{name}|{name2}>.
  wh-cleft:
    tests: what is affected
    templates:
      - What [{blick}ed the {thing}|the {thing} {blick}ed] was the {thing2}. The one that got {blick}ed was the <{thing}|{thing2}>.
      - What [will hit the {thing}|the {thing} will hit] is the {thing2}. The target is the <{thing}|{thing2}>.
      - What [is {blick}ing the {thing}|the {thing} is {blick}ing] is a {thing2}. It is being done to the <{thing}|{thing2}>.
  relative-clause:
    tests: who acts
    templates:
      - We met the {person} who [{blick}ed the {person2}|the {person2} {blick}ed]. The one who did it was the <{person}|{person2}>.
      - That is the {person} that [is {blick}ing {name}|{name} is {blick}ing]. The one who is acting is <the {person}|{name}>.
      - The {person} who [will {blick} the {person2}|the {person2} will {blick}] is here. The {blick}ing will be done by the <{person}|{person2}>.
  tough:
    tests: who would act
    templates:
      - "{name} is [easy for {name2} to {blick}|eager to {blick} {name2}]. The one who would do it is <{name2}|{name}>."
      - The {person} is [hard for the {person2} to {blick}|slow to {blick} the {person2}]. The {blick}ing would be done by the <{person2}|{person}>.
      - "{name} was [fun for {name2} to {blick}|glad to {blick} {name2}]. The one who did the {blick}ing was <{name2}|{name}>."
  reflexive:
    tests: who is affected
    templates:
      - "{she} said that {she2} had {blick}ed [herself|her]. The one who got {blick}ed was <{she2}|{she}>."
      - "{he} knows that {he2} will {blick} [himself|him]. It will be done to <{he2}|{he}>."
      - The {person}s saw the {person2}s {blick} [themselves|them]. The victims were the <{person2}s|{person}s>.
  rather-than:
    tests: which is chosen
    templates:
      - "[{name} took the {thing} rather than|Rather than the {thing}, {name} took] the {thing2}. The choice fell on the <{thing}|{thing2}>."
      - "[We went to the {place} rather than|Rather than to the {place}, we went] to the {place2}. So we were at the <{place}|{place2}>."
      - "[They hired {name} rather than|Rather than {name}, they hired] {name2}. The job went to <{name}|{name2}>."
  no-sooner-than:
    tests: which came first
    templates:
      - "[No sooner had {name} {blick}ed than|{name} {blick}ed just after] {name2} did. The first to do it was <{name}|{name2}>."
      - The {person} [had no sooner arrived than|arrived no sooner than a minute after] the {person2} came. The earlier one was the <{person}|{person2}>.
      - "[No sooner did the {thing} fall than|The {thing} fell as soon as] the {thing2} broke. It all began with the <{thing}|{thing2}>."
  conditional-inversion:
    tests: whether it happened
    templates:
      - "[Had {name} {blick}ed, {name2} would have|When {name} had {blick}ed, {name2}] left. So in fact {name2} <stayed|went>."
      - "[Had the {person}|The {person} had] {blick}ed the {thing}, [it would have broken|and it broke]. So the {thing} is <whole|in pieces>."
      - "[Had we {blick}ed, we would have|As we had {blick}ed, we] won. So the game ended in our <defeat|victory>."
  wish-counterfactual:
    tests: whether it is so
    templates:
      - "{name} [wishes|knows] that the {thing} was clean. So in fact it was <dirty|spotless>."
      - The {person} [wishes|remembers] that {name} had stayed. So in fact {name} had <left|remained>.
      - I [wish|know] the {place} had been open. In truth it was <closed|not closed>.
  modal-perfect:
    tests: whether it happened
    templates:
      - "{name} [really ought to|surely must] have locked the {place}. So it was probably <open|shut>."
      - The {person} [could easily|must surely] have won. So the result was probably a <defeat|victory>.
      - You [could at least|must already] have washed the {thing}. So it is probably <dirty|clean>.
  used-to:
    tests: whether it is still so
    templates:
      - "{name} [used to work|is used to working] at the {place}. That job is in the <past|present>."
      - The {person} [used to|continues to] {blick}. That habit has <ended|lasted>.
      - We [used to own|have long owned] a {thing}. Today it is <gone|ours>.
  have-something-done:
    tests: who does the work
    templates:
      - "{name} had [the {thing} {blick}ed|{blick}ed the {thing}]. The work was done by <someone else|{name}>."
      - The {person} has [a {thing} {blick}ed every {unit}|{blick}ed a {thing} every {unit}]. The one who does it is <another person|the {person}>.
      - "{she} will have [her {thing} {blick}ed|{blick}ed her {thing}] by Monday. The job falls to <a helper|{she}>."
