-- The social verbs, grouped by grammar. `form` is a key of FORMS in verbs/socials.lua. Words joined by a slash are
-- synonyms for one verb: "tug" runs `react:pull`. `prep` is the default preposition of the target. `phrases` maps a
-- verb to its message text, where that is not the conjugated verb.
return {
  -- With an optional target: smile, smile at Bob.
  {
    form = "gesture",
    prep = "at",
    tags = { "expression" },
    words = [[beam blink blanch blush bristle cringe dimple drool flinch frown gape gawk gaze glance glare glower
      goggle grimace grin leer peek peer pout scowl simper smile smirk sneer squint stare sulk wince wink yawn
      gloat marvel boggle fume seethe]],
  },
  {
    form = "gesture",
    prep = "at",
    tags = { "sound" },
    words = [[babble bark bellow blubber burp/belch cackle chirp chortle chuckle cluck coo cough croak crow gasp giggle
      groan growl grumble grunt guffaw gulp gurgle harrumph hiccup hiss hoot howl huff jeer laugh meow/mew moan moo
      pant purr quack roar scoff scream screech shriek sigh snarl sneeze snicker/snigger sniffle snore snort
      splutter squawk squeak squeal titter tut wail wheeze whimper whine whistle whoop yelp yodel bleat bray]],
  },
  {
    form = "gesture",
    prep = "to",
    tags = { "sound" },
    words = [[apologise/apologize boast brag chant complain confess croon hum lament mumble murmur mutter pray preach
      ramble rant recite sing stammer stutter vow promise explain protest]],
  },
  {
    form = "gesture",
    prep = "to",
    tags = { "courtesy" },
    words = "beckon bow curtsey/curtsy defer gesture grovel nod signal submit surrender yield",
  },
  {
    form = "gesture",
    prep = "with",
    tags = {},
    words = [[agree argue banter bicker celebrate commiserate dance disagree flirt gossip haggle jig joke plead
      quarrel rejoice sympathise/sympathize waltz chatter conspire]],
  },
  {
    form = "gesture",
    prep = "for",
    tags = {},
    words = "cheer clap/applaud cry grieve mourn sob weep wait pine perform",
  },
  {
    form = "gesture",
    prep = "near",
    tags = { "motion" },
    words = [[bounce caper cartwheel cower dawdle daydream doze duck faint fidget flail flex flounce frolic hesitate hop
      hover jump/leap limp loiter lounge meditate mope pace panic pause pirouette ponder prance preen quake relax rest
      shiver shrug shudder shuffle skip sleep/nap slouch slump somersault squirm stagger stamp/stomp stretch strut
      stumble swagger sway sweat swoon tiptoe tremble twitch wobble wonder worry wriggle brood exhale inhale
      wake swim]],
  },
  {
    form = "gesture",
    prep = "at",
    tags = { "expression" },
    phrases = {
      headshake = "{~shake} {actor:their} head",
      eyeroll = "{~roll} {actor:their} eyes",
      eyebrow = "{~raise} an eyebrow",
      facepalm = "{~bury} {actor:their} face in {actor:their} hands",
      fistshake = "{~shake} {actor:their} fist",
      thumbsup = "{~give} a thumbs up",
      tongue = "{~stick} out {actor:their} tongue",
      ahem = "{~clear} {actor:their} throat",
      snap = "{~snap} {actor:their} fingers",
      armcross = "{~cross} {actor:their} arms",
    },
  },
  -- With an optional held object: wave, wave my sword at the guard.
  {
    form = "display",
    prep = "at",
    tags = { "gesture" },
    words = "wave point aim brandish dangle flap flash flaunt flourish juggle swing swish twirl waggle wiggle",
  },
  { form = "display", prep = "to", tags = { "gesture" }, words = "show present raise tip" },
  -- With a direct object, at any distance.
  {
    form = "address",
    tags = { "courtesy" },
    words = [[acknowledge admire bless compliment congratulate encourage flatter forgive greet/hello/hi/hail pity praise
      reassure salute serenade thank toast welcome worship]],
  },
  {
    form = "address",
    tags = { "scorn" },
    words = [[accuse blame boo challenge curse dare defy dismiss heckle insult mock nag rebuke scold shoo shush snub
      taunt tease threaten warn]],
  },
  { form = "address", tags = {}, words = "consider eye imitate/mimic regard watch/observe" },
  { form = "sense", tags = { "sense/smell" }, words = "smell/sniff" },
  { form = "gesture", prep = "to", tags = { "sense/hear" }, words = "listen" },
  -- With physical contact. The actor first approaches a target that is a being.
  {
    form = "touch",
    tags = { "touch" },
    words = [[touch/feel pull/tug/yank push/shove press ring turn/twist/rotate spin wind shake/rattle rub/polish
      wipe/clean/dust pat pet stroke poke/prod/jab nudge tap scratch flick brush bump squeeze slide move bend fold
      flip play strum pluck stir blow fan smooth straighten adjust tie untie dig rock roll wash fix/repair]],
  },
  { form = "use", prep = "on", tags = { "touch" }, words = "use" },
  { form = "touch", tags = { "touch", "sense/taste" }, words = "lick taste chew gnaw" },
  {
    form = "violent",
    tags = { "touch", "violence" },
    words = [[hit/strike/attack/kill/fight kick punch slap/smack swat thump/bang/pound bash/smash/break crush cut/slash
      stab whack elbow]],
  },
  { form = "touch", phrases = { knock = "{~knock} on", lean = "{~lean} against" }, tags = { "touch" } },
  -- With physical contact that requires consent if the target is another player.
  {
    form = "intimate",
    tags = { "touch", "affection" },
    words = "kiss/smooch hug/embrace cuddle/snuggle caress comfort cradle massage nuzzle pinch ruffle/tousle tickle",
  },
}
