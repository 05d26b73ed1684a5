#100
Gulls~
2 b 100
~
%echo% A gull cries.
~
$~
