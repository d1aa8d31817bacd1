# Words that must mean nothing to the grammar, by the kind of trap. They were written by a language
# model, apart from the mishearings, which are Whisper's.

negations:
  - Don't take off.
  - Hawk, do not take off.
  - Hawk, don’t land
  - dont land
  - never go forward three metres
  - not left two metres
  - no landing
  - No, land.
  - Uh-uh, land.
  - Hawk, take off. Not.
  - cancel take off
  - cancel the landing
  - you can't land here
  - I won't launch
  - go forward three metres, no
  - north 3 metres north 3 metres no
  - anything but land
  - avoid going left two metres
  - don't confirm

questions:
  - land?
  - Hawk, land?
  - should we land?
  - shall I land
  - Take off?
  - Hawk, take off?
  - Hawk, take off, please?
  - Hawk, could you take off?
  - Hawk, can you take off
  - Hawk, can you take off and go forward three metres
  - Hawk, ready for take off?
  - Hawk, are you ready to launch
  - did you go forward 3 metres
  - Go forward 3 meters?
  - why did you turn left 90 degrees
  - will you land
  - is it safe to land
  - what does return home do
  - how do I land
  - three metres?
  - Confirm?
  - Could you confirm?
  - Can you confirm

reported speech and mentions:
  - he said go forward three metres
  - I told it to land
  - say take off
  - Hawk, before we launch
  - Hawk, we have lift off
  - Hawk, I want you to take off
  - Hawk, prepare for take-off
  - the hawk will take off
  - Hawk's take off
  - Hawks take off.
  - it went up two metres
  - going forward three metres
  - turning left ninety degrees
  - Landing.
  - Taking off.
  - I have control.
  - "[Land]"
  - (take off)
  - let's go home

conditions and times:
  - if it is clear go forward three metres
  - land if the battery is low
  - land when I say
  - Hawk, take off in five seconds
  - Hawk, take off later
  - go up two metres unless you see a tree
  - maybe land
  - land in 3
  - land after that
  - go forward three metres twice
  - go forward three metres or left two metres

wrong units:
  - forward 3 seconds
  - turn left 3 metres
  - go up 90 degrees
  - go left 90 degrees
  - forward 45°
  - go forward 3 miles
  - go forward 3 km
  - forward 30 mm
  - forward 3 m/s
  - go forward three metres per second
  - forward 3'
  - climb 50%
  - face 3 metres
  - take off to 90 degrees
  - You're right, 3 meters.
  - left ninety
  - right 3

unclear numbers:
  - forward 1,5 metres
  - forward 1,000 metres
  - forward ,5 metres
  - forward two three metres
  - forward two, three metres
  - forward two or three metres
  - forward 2-3 metres
  - forward two-three metres
  - forward 2 to 3 metres
  - forward 3. 5 metres
  - forward 3 .5 metres
  - forward . 5 metres
  - forward.5 metres
  - forward...5 metres
  - forward 1.2.3 metres
  - forward twenty, five metres
  - forward twenty and five metres
  - forward 05 metres
  - forward zero five metres
  - forward one fifty metres
  - forward one metre fifty
  - forward 5 feet 6 inches
  - forward 11/2 metres
  - forward 1e3 metres
  - forward 3² metres
  - forward ٣ metres
  - forward nan metres
  - forward a couple of metres
  - forward half
  - go up to point five metres
  - forward two and a half turn left
  - turn left 090
  - turn left two seven zero
  - turn left four five degrees
  - heading two seven
  - set heading to seven zero
  - two two
  - go forward 3-

minus signs:
  - forward -3 metres
  - forward - 3 metres
  - forward-3 metres
  - forward −3 metres
  - forward –3 metres
  - forward -.5 metres
  - forward -three metres
  - forward minus three metres
  - forward negative 3 metres
  - -3 metres forward
  - turn left -90°
  - "-3"

corrections:
  - go left, no, right two metres
  - go left, right two metres
  - forward three metres, I mean two
  - forward three, sorry, four metres
  - go forward 3 metres actually 2 metres
  - Go forward 3 meters. Go forward 2 meters.
  - Turn left 90 degrees. Turn left 9.
  - Go forward 3 meters. Go back 3 meters.
  - Go north, east 3 metres
  - Back. Up 2 meters.
  - climb down two metres
  - descend up 1 m

missed stops and single words:
  - Go.
  - Go. Go. Go.
  - Let's go.
  - Start.
  - Down.
  - Back.
  - Drop.
  - up
  - forward
  - left
  - Right.
  - Stock
  - So
  - home
  - return
  - turn
  - creep
  - "off"
  - Touchdown!
  - "Yes."
  - OK
  - go ahead
  - yes, confirm it maybe
  - Hawk start
  - Upstart
  - Go forward 3 meters. Go.

mishearings that are ordinary speech or another order:
  - or land
  - Portland
  - Parkland
  - Auckland
  - park land
  - Hot man
  - Paul, take off.
  - Paul, go forward 3 meters.
  - Park, take off.
  - fork left 3 metres
  - Pork.
  - Pork, go forward
  - Pork, three metres
  - Go up. Land.
  - Forward take off
  - Go to 1 meter.
  - go to meters
  - go up to meet us
  - go forward to 2 meters
  - You're right.
  - you're right, 15
  - your left
  - Good, done.
  - keep left
  - Feet forward.
  - turn back 15 degrees
  - What
  - Pull

unclear orders:
  - go three metres
  - turn 90 degrees
  - turn 90 degrees right now
  - go back up two metres
  - go two metres to my left
  - come back
  - spin around
  - two down
  - heading north
  - land there
  - land on the roof
  - land slowly
  - go forward slowly
  - go forward three metres quickly
  - go forward and left three metres
  - Hawk, get airborne
  - Hawk, fly
  - what do you see

broken chains:
  - go forward then turn left 90 degrees
  - go forward three metres then turn left
  - go forward three metres then
  - go forward three metres then do a flip
  - go forward three metres and status
  - go up one metre then creep down
  - forward three metres, left two metres
  - forward three metres and forward three metres
  - go up two metres then take off
  - then go forward
  - land and disarm
