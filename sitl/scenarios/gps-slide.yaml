# GPS altitude slides 4 m in 10 s, and claims 0.3 m accuracy all the while.
format: 1
steps:
  - type: take off to eight metres
    expect: {sent: [arm, takeoff], height_m: 8}

  - fault: gps_slide m=4 s=10
    expect: {said: GPS and the barometer disagree, sent: [], within_s: 15}
  - type: go down two metres
    expect: {refused: height_in_doubt, sent: []}
  - type: go up one metre
    expect: {refused: height_in_doubt, sent: []}
  - type: land
    expect: {sent: [land], armed: false}
