-- The adverbs that socials and quoted speech accept, separated by whitespace.
return [[absently abruptly admiringly affectionately agreeably aimlessly airily amiably angrily anxiously apologetically
  appreciatively approvingly archly arrogantly awkwardly bashfully bitterly blandly blankly bleakly blissfully bluntly
  boldly bravely breathlessly briefly brightly briskly broadly brusquely calmly carefully carelessly casually cautiously
  charmingly cheekily cheerfully childishly clumsily coldly comically confidently conspiratorially contemptuously
  contentedly coolly courteously coyly craftily crossly cruelly cryptically curiously curtly cynically daintily darkly
  deeply defiantly deftly dejectedly deliberately delicately delightedly demurely desperately disapprovingly discreetly
  disdainfully doubtfully dramatically dreamily drily drowsily drunkenly dubiously eagerly earnestly elegantly
  emphatically encouragingly energetically enthusiastically enviously evenly evilly excitedly expectantly faintly
  fearfully feebly fervently fiercely firmly flatly fondly foolishly forcefully forlornly formally frantically
  fretfully frostily furiously furtively gaily gallantly gently gingerly gleefully gloomily glumly gracefully graciously
  grandly gratefully gravely greedily grimly grudgingly gruffly grumpily guiltily happily harshly hastily haughtily
  heartily heavily helpfully helplessly hesitantly hoarsely hopefully hopelessly humbly hungrily hurriedly icily idly
  impatiently impishly indifferently indignantly innocently inquisitively intently irritably jauntily jealously
  jokingly joyfully kindly knowingly languidly lazily lightly listlessly longingly loudly lovingly madly majestically
  maliciously meaningfully meekly menacingly merrily mildly mischievously miserably mockingly modestly mournfully
  mysteriously nastily nervously nimbly noisily nonchalantly obediently ominously painfully passionately patiently
  peacefully pensively petulantly playfully pleadingly pleasantly pointedly politely pompously primly proudly quickly
  quietly quizzically rapidly reassuringly regretfully reluctantly repeatedly respectfully restlessly reverently
  roughly rudely ruefully sadly sagely sarcastically savagely scornfully secretly serenely seriously shakily sharply
  sheepishly shrewdly shrilly shyly silently sincerely sleepily slightly slowly slyly smoothly smugly softly solemnly
  soothingly sourly steadily stealthily sternly stiffly stubbornly suddenly sulkily sullenly suspiciously sweetly
  swiftly sympathetically tearfully tenderly tentatively thankfully thoughtfully tightly timidly tiredly triumphantly
  uncertainly uneasily unhappily urgently vacantly vaguely vigorously violently warily warmly weakly wearily wickedly
  widely wildly wisely wistfully wolfishly wordlessly worriedly wryly]]
