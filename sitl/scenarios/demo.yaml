# `hawk demo`: Piper speaks the pilot's lines, and Whisper has to hear them.
# Each `said` is in whole sentences, because the demo synthesises them before it flies.
format: 1
steps:
  - say: Hawk, take off.
    expect:
      sent: [arm, takeoff]
      said: Taking off to two point five metres.
      mode: hold
      height_m: 2.5

  - say: Go forward three metres.
    expect:
      sent: [reposition]
      said: Going forward three metres.

  - say: Go forward seven metres.
    expect:
      refused: max_move
      sent: []
      said: Negative. Seven metres is over the five metre limit.

  - say: Go down two metres.
    expect:
      refused: descent_floor
      sent: []
      said: Negative. That would take us under the one metre floor.

  - say: Go left five metres.
    expect:
      sent: [reposition]
      said: Going left five metres.
  - say: Stop.
    after_s: 0.5
    expect:
      sent: [brake]
      said: Holding position.

  - pilot: position
    expect: {control: pilot, sent: []}
  - say: Land.
    expect: {refused: pilot_has_control, sent: []}

  - pilot: hold
    expect: {control: hawk, sent: []}
  - say: Land.
    expect: {sent: [land], armed: false}
