"""Fly the built-in aircraft with MAVSDK's obvious calls, and print what became of it.

A script, because MAVSDK can hang or crash when it is closed with a command pending.
"""

import asyncio
import dataclasses
import json
import os
import socket
import sys

from mavsdk.asyncio import ComponentType, Configuration, Mavsdk
from mavsdk.asyncio.plugins.action import ActionAsync, ActionError
from mavsdk.asyncio.plugins.param import ParamAsync
from mavsdk.asyncio.plugins.telemetry import FlightMode, TelemetryAsync

from hawk_sitl import Vehicle, serve

SPEED = 8
GROUND_AMSL_M = 489.4
METRE_NORTH_DEG = 1 / 111_195
COMMAND_INT_ID = (75).to_bytes(3, "little")
COMMAND_ACK_ID = (77).to_bytes(3, "little")


class LossyVehicle(Vehicle):
    drop_acks = False
    on_move = None  # Called once, as soon as a reposition has arrived.

    def receive(self, data):
        super().receive(data)
        if self.on_move and data[7:10] == COMMAND_INT_ID:
            react, self.on_move = self.on_move, None
            react()

    def step(self, dt_s):
        frames = super().step(dt_s)
        return [frame for frame in frames if not (self.drop_acks and frame[7:10] == COMMAND_ACK_ID)]


async def wait_for(stream, wanted):
    async for value in stream:
        if value == wanted:
            return


async def goto_overrides_land(vehicle, action, here):
    vehicle.drop_acks = True
    modes = []

    def pilot_lands():
        vehicle.select_mode("land")
        modes.append(vehicle.truth.mode)

    vehicle.on_move = pilot_lands
    try:
        await action.goto_location(here.latitude_deg, here.longitude_deg, GROUND_AMSL_M + 9, 0)
    except ActionError as error:
        return {"pilot_chose": modes, "error": error.result.name}


async def hold_does_not_stop(vehicle, action, here):
    north_deg = here.latitude_deg + 200 * METRE_NORTH_DEG
    await action.goto_location(north_deg, here.longitude_deg, here.absolute_altitude_m, 0)
    await action.hold()
    return {"north_at_hold_m": vehicle.truth.north_m}


async def main(story):
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    vehicle = LossyVehicle(wander=False)
    sdk = Mavsdk(Configuration.create_with_component_type(ComponentType.GROUND_STATION))
    await sdk.add_any_connection(f"udpin://127.0.0.1:{address[1]}")
    flying = asyncio.create_task(serve(vehicle, address, speed=SPEED))
    system = await sdk.first_autopilot(timeout_s=20)
    telemetry, action, param = TelemetryAsync(system), ActionAsync(system), ParamAsync(system)
    await wait_for(telemetry.subscribe_health_all_ok(), True)
    await action.set_takeoff_altitude(7.0)
    outcome = {"rc_loss_action": await param.get_param_int("NAV_RCL_ACT")}
    await action.arm()
    await action.takeoff()
    await wait_for(telemetry.subscribe_flight_mode(), FlightMode.TAKEOFF)
    await wait_for(telemetry.subscribe_flight_mode(), FlightMode.HOLD)
    outcome |= await story(vehicle, action, await telemetry.position())
    flying.cancel()
    vehicle.step(60)
    print("\n" + json.dumps(outcome | dataclasses.asdict(vehicle.truth)), flush=True)
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(main(globals()[sys.argv[1]]))
