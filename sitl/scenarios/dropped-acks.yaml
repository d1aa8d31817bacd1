# A 915 MHz radio at its stock rate, which drops every acknowledgement.
format: 1
steps:
  - fault: cap
  - fault: drop_acks
  - type: take off
    expect: {sent: [arm, takeoff], height_m: 2.5}
  - type: go north three metres
    expect: {sent: [reposition], north_m: 3, said: In position}
  - type: turn right ninety degrees
    expect: {sent: [reposition], heading_deg: 90, north_m: 3}
  - type: land
    expect: {sent: [land], armed: false}
