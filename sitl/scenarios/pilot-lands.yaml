# A copilot that keeps sending Hold and its target can undo the pilot's Land.
format: 1
steps:
  - fault: drop_acks
  - type: take off to five metres
    expect: {sent: [arm, takeoff], height_m: 5}

  - type: go forward three metres then go left two metres
  - fault: switch land
    after_s: 0.2
  - type: stop
    after_s: 2
    expect: {refused: pilot_has_control, sent: [], armed: false, within_s: 40}
