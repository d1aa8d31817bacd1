# `hawk demo`: Piper speaks the pilot's lines, and Whisper has to hear them.
format: 1
steps:
  - say: Hawk, take off.
    expect: {sent: [arm, takeoff], mode: hold, height_m: 2.5}

  - say: Go forward three metres.
    expect: {sent: [reposition], said: forward three metres}

  - say: Go forward seven metres.
    expect: {refused: max_move, sent: []}

  - say: Go down two metres.
    expect: {refused: descent_floor, sent: []}

  - say: Go left five metres.
    expect: {sent: [reposition]}
  - say: Stop.
    after_s: 0.5
    expect: {sent: [brake], said: holding}

  - pilot: position
    expect: {control: pilot, sent: []}
  - say: Land.
    after_s: 3.5
    expect: {refused: pilot_has_control, sent: []}

  - pilot: hold
    expect: {control: hawk, sent: []}
  - say: Land.
    expect: {sent: [land], armed: false}
