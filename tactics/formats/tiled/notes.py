"""What is noticed while a map is read. Each is a dictionary, to keep order without repeats."""

from dataclasses import dataclass, field


@dataclass
class Notes:
    named: dict[str, str] = field(default_factory=dict)  # layer → the terrain guessed for it
    plain_shapes: dict[str, None] = field(default_factory=dict)  # layers that have them
    collision_shapes: bool = False
    solids: int = 0
    left_hollow: bool = False
    doors_on_walls: int = 0
    unknown_terrain: dict[str, None] = field(default_factory=dict)
    unknown_tiles: dict[str, None] = field(default_factory=dict)
    unknown_keys: dict[str, None] = field(default_factory=dict)
    missing_images: dict[str, None] = field(default_factory=dict)
    outside: dict[str, None] = field(default_factory=dict)
    lamps_without_radius: bool = False
