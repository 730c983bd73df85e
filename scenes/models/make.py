#!/usr/bin/env python3
"""Makes the models in this folder. It needs numpy and Pillow; nothing else does.

Coordinates are those of the files: right-handed, with Y up. Importing mirrors X.
"""

import json
import struct
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    """One skinned mesh. `bones` maps a name to its parent and its place in the model."""

    def __init__(self, bones):
        self.data, self.names = b"", list(bones)
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "materials": []}
        nodes = [{"name": name, "translation": (np.array(at) - (bones[parent][1] if parent else 0)).tolist()}
                 for name, (parent, at) in bones.items()]
        for child, (parent, _) in enumerate(bones.values()):
            if parent:
                nodes[self.names.index(parent)].setdefault("children", []).append(child)
        binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for _, (x, y, z) in bones.values()]
        self.json.update(nodes=nodes + [{"name": "Mesh", "mesh": 0, "skin": 0}], scenes=[{"nodes": [0, len(nodes)]}],
                         skins=[{"joints": list(range(len(nodes))), "inverseBindMatrices": self.add(binds)}])

    def add(self, rows, dtype="float32", **more):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        if dtype == "float32" and rows.shape[1] in (1, 3):
            more.update(min=rows.min(0).tolist(), max=rows.max(0).tolist())
        self.json["accessors"].append({"bufferView": len(self.json["accessors"]), "count": len(rows), **more,
                                       "componentType": COMPONENTS[dtype], "type": TYPES[rows.shape[1]]})
        return len(self.json["accessors"]) - 1

    def mesh(self, vertices, submeshes):
        """A vertex is (position, uv, first bone, second bone, the second's share)."""
        positions, uvs, firsts, seconds, shares = zip(*vertices)
        shares = np.round(np.array(shares) * 255)
        joints = [[self.names.index(a) * (share < 255), self.names.index(b) * (share > 0), 0, 0]
                  for a, b, share in zip(firsts, seconds, shares)]
        attributes = {"POSITION": self.add(positions), "JOINTS_0": self.add(joints, "uint8"),
                      "TEXCOORD_0": self.add(np.round(np.array(uvs) * 65535), "uint16", normalized=True),
                      "WEIGHTS_0": self.add([[255 - s, s, 0, 0] for s in shares], "uint8", normalized=True)}
        self.json["materials"] = [{"name": name} for name in submeshes]
        self.json["meshes"] = [{"primitives": [
            {"attributes": attributes, "indices": self.add(np.ravel(triangles), "uint16"), "material": n}
            for n, triangles in enumerate(submeshes.values())]}]

    def clip(self, name, seconds, pose):
        """`pose` takes 0..1 to the root's offset and the bones' turns about X, then Z, in degrees."""
        steps = np.linspace(0, 1, 17)
        poses, times = [pose(t) for t in steps], self.add(steps * seconds)
        curves = [(0, "translation", [np.add(offset, self.json["nodes"][0]["translation"]) for offset, _ in poses])]
        for bone in poses[0][1]:
            halves = np.radians([turns[bone] for _, turns in poses]) / 2
            (sx, sz), (cx, cz) = np.sin(halves).T, np.cos(halves).T
            curves.append((self.names.index(bone), "rotation", np.stack([sx * cz, sx * sz, cx * sz, cx * cz], 1)))
        self.json.setdefault("animations", []).append({
            "name": name, "samplers": [{"input": times, "output": self.add(values)} for _, _, values in curves],
            "channels": [{"sampler": n, "target": {"node": node, "path": path}}
                         for n, (node, path, _) in enumerate(curves)]})

    def save(self, name):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        (HERE / name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def sheet(first, columns, rows):
    """The triangles of a grid of vertices, anticlockwise when columns run right and rows up."""
    lows = [first + row * (columns + 1) + column for row in range(rows) for column in range(columns)]
    return [t for a in lows for t in ([a, a + 1, a + columns + 2], [a, a + columns + 2, a + columns + 1])]


def pillow(u, v, centre, radii, roundness, taper):
    """A point of a superellipsoid, with its seam at the back. `taper` widens its top."""
    power = lambda x: np.sign(x) * np.abs(np.round(x, 9)) ** roundness
    around, up = (u - .5) * 2 * np.pi, (v - .5) * np.pi
    ring = power(np.cos(up)) * (1 + taper * power(np.sin(up)))
    return np.stack([ring * power(np.sin(around)), power(np.sin(up)), ring * power(np.cos(around))], -1) * radii + centre


def knight():
    steel, dark, gold, cloth, leather = (170, 186, 208), (62, 70, 94), (240, 184, 74), (200, 48, 56), (110, 72, 52)
    bones = {"Hips": (None, (0, .8, 0)), "Chest": ("Hips", (0, .92, 0)), "Head": ("Chest", (0, 1.36, 0))}
    # Bones (two are blended at the second's height), colour, centre, radii, roundness, taper.
    parts = [(("Chest",), steel, (0, 1.14, 0), (.235, .24, .17), .65, .2),
             (("Head",), steel, (0, 1.55, .01), (.185, .2, .195), .7, -.06),
             (("Hips",), cloth, (0, .77, 0), (.215, .15, .16), .5, -.18),
             (("LeftForearm",), cloth, (.47, .9, .06), (.03, .3, .2), .7, .3),
             (("Hips",), gold, (0, .91, 0), (.205, .04, .155), .5, 0),
             (("Head",), (14, 16, 26), (0, 1.56, .1), (.16, .04, .115), .5, 0),
             (("Head",), gold, (0, 1.6, .02), (.018, .175, .208), .7, 0),
             (("Head",), cloth, (0, 1.8, -.07), (.04, .11, .2), .9, .2),
             (("Chest",), gold, (0, 1.19, .165), (.06, .08, .025), 1.6, 0),
             (("LeftForearm",), gold, (.5, .93, .06), (.03, .08, .08), 1, 0),
             (("RightForearm",), (226, 236, 250), (-.35, .76, .5), (.012, .05, .42), .9, 0),
             (("RightForearm",), gold, (-.35, .76, .12), (.025, .12, .025), .6, 0),
             (("RightForearm",), gold, (-.35, .76, -.08), (.03, .03, .03), 1, 0),
             (("Chest",), gold, (0, 1.37, 0), (.15, .035, .14), .9, 0)]
    for side, x in (("Left", 1), ("Right", -1)):
        arm, forearm, thigh, shin = (side + bone for bone in ("Arm", "Forearm", "Thigh", "Shin"))
        bones.update({arm: ("Chest", (.32 * x, 1.28, 0)), forearm: (arm, (.34 * x, 1.02, 0)),
                      thigh: ("Hips", (.115 * x, .74, 0)), shin: (thigh, (.12 * x, .42, 0))})
        parts += [((arm,), steel, (.33 * x, 1.3, 0), (.135, .105, .135), .85, -.2),
                  ((arm, forearm), dark, (.34 * x, 1.04, 0), (.062, .24, .066), .7, .1),
                  ((forearm,), steel, (.345 * x, .9, 0), (.076, .1, .08), .55, .15),
                  ((forearm,), leather, (.35 * x, .76, .01), (.066, .07, .072), .8, 0),
                  ((thigh, shin), dark, (.12 * x, .46, 0), (.078, .32, .084), .7, .15),
                  ((shin,), steel, (.12 * x, .27, .005), (.085, .17, .095), .55, .12),
                  ((shin,), steel, (.125 * x, .06, .055), (.088, .062, .155), .6, -.15)]
    # The first four parts have larger cells in the atlas, and the rest share its lower rows.
    cells = [(n * 64, 0, 64, 96) for n in range(4)] + [(n % 6 * 42, 96 + n // 6 * 40, 42, 40) for n in range(24)]
    atlas, vertices, triangles = np.zeros((256, 256, 3)), [], []
    for (joints, colour, *shape), (left, top, width, height) in zip(parts, cells, strict=True):
        columns, rows = (16, 12) if width == 64 else (12, 8)
        triangles += sheet(len(vertices), columns, rows)
        for v in np.linspace(0, 1, rows + 1):
            for u in np.linspace(0, 1, columns + 1):
                point = pillow(u % 1, v, *shape)
                uv = (left + 3 + u * (width - 6)) / 256, (top + 3 + (1 - v) * (height - 6)) / 256
                share = np.clip((bones[joints[-1]][1][1] - point[1]) / .2 + .5, 0, 1) if len(joints) > 1 else 0
                vertices.append((point, uv, joints[0], joints[-1], share))
        # The articles' kernels are unlit, so the light is painted on.
        u, v = np.meshgrid((np.arange(width) - 2.5) / (width - 6), 1 - (np.arange(height) - 2.5) / (height - 6))
        v = np.clip(v, .02, .98)
        at = lambda du, dv: pillow(u + du, v + dv, *shape)
        normal = np.cross(at(.03, 0) - at(-.03, 0), at(0, .02) - at(0, -.02))
        normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
        key, fill = (np.clip(normal @ d / np.linalg.norm(d), 0, 1)[..., None] for d in ([-.5, .7, .7], [.9, .1, -.2]))
        light = (.3, .32, .42) + key * (.78, .72, .6) + fill * (.14, .2, .3)
        atlas[top:top + height, left:left + width] = colour * light + key ** 24 * 60
    Image.fromarray(np.clip(atlas, 0, 255).astype("uint8")).save(HERE / "knight.png", optimize=True)

    def walk(t):
        swing, lift = np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)
        return (0, -.04 * swing ** 2, 0), {
            "Chest": (5, 2 * swing), "Head": (-3, -2 * swing),
            "LeftThigh": (-28 * swing - 8 * max(lift, 0), 0), "RightThigh": (28 * swing - 8 * max(-lift, 0), 0),
            "LeftShin": (6 + 48 * max(lift, 0), 0), "RightShin": (6 + 48 * max(-lift, 0), 0),
            "LeftArm": (18 * swing, 10), "RightArm": (-18 * swing, -12),
            "LeftForearm": (-35, 0), "RightForearm": (-28 - 8 * swing, 0)}

    def hit(t):
        blow = 1 - (1 - min(t * 2.2, 1)) ** 3
        turns = {"Chest": ((4, 0), (16, 0)), "Head": ((0, 0), (20 - 45 * t, 6)),
                 "LeftThigh": ((-14, 8), (-52, 14)), "RightThigh": ((10, -8), (-16, -10)),
                 "LeftShin": ((14, 0), (62, 0)), "RightShin": ((6, 0), (34, 0)),
                 "LeftArm": ((-5, 14), (-70, 48)), "RightArm": ((-10, -14), (-95, -42)),
                 "LeftForearm": ((-40, 0), (-25, 0)), "RightForearm": ((-45, 0), (-15, 0))}
        return (0, -.015, 0), {bone: np.add(a, np.subtract(b, a) * blow) for bone, (a, b) in turns.items()}

    glb = Glb(bones)
    glb.mesh(vertices, {"Knight": triangles})
    glb.clip("Walk", 1, walk)
    glb.clip("Hit", 1.2, hit)
    glb.save("knight.glb")


def crack():
    """A box with its front in the plane z = 0, and a shallow groove in that front."""
    widths = [(.8, .86), (.98, .7), (.74, .95), (1, .76), (.72, .92), (.9, .62), (.56, .74), (.68, .42), (.3, .5),
              (.36, .14), (.06, .2), (-.1, .1)]
    heights = np.linspace(-.05, 2.75, len(widths))
    vertices, submeshes = [], {"Shell": [], "Walls": [], "Floor": []}

    def strip(submesh, left, right):
        """Between two lists of (x, y, z, bone), which are on the left and the right as seen from -Z."""
        submeshes[submesh] += sheet(len(vertices), 1, len(left) - 1)
        vertices.extend(((x, y, z), (.5, .5), bone, bone, 0) for pair in zip(left, right) for x, y, z, bone in pair)

    def edge(side, inset, z):
        sign = 1 - 2 * side
        return [(sign * max(width[side] - inset, -width[1 - side] + min(inset, sum(width) / 2)), y - inset * (y > 2), z,
                 "Opening") for width, y in zip(widths, heights)]

    mouth, floor = ([edge(side, inset, z) for side in (0, 1)] for inset, z in ((0, 0), (.07, .08)))
    sides = [[(x, y, 0, "Box") for y in heights] for x in (2.4, -2.4)]
    strip("Shell", sides[0], mouth[0])
    strip("Shell", mouth[1], sides[1])
    strip("Walls", mouth[0], floor[0])
    strip("Walls", floor[1], mouth[1])
    strip("Floor", *floor)
    # Above the groove's tip, then the other five faces.
    top, bottom = 3.2, heights[0]
    strip("Shell", [sides[0][-1], (2.4, top, 0, "Box")], [mouth[0][-1], (0, top, 0, "Box")])
    strip("Shell", [mouth[1][-1], (0, top, 0, "Box")], [sides[1][-1], (-2.4, top, 0, "Box")])
    corner = lambda x, y, back: (2.4 * x, y, .3 * back, "Back" if back else "Box")
    for a, b in (((1, 1), (1, 0)), ((-1, 0), (-1, 1)), ((-1, 1), (1, 1))):
        strip("Shell", *([corner(x, y, back) for y in (bottom, top)] for x, back in (a, b)))
    strip("Shell", *([corner(x, top, back) for back in (0, 1)] for x in (1, -1)))
    strip("Shell", *([corner(x, bottom, back) for back in (1, 0)] for x in (1, -1)))
    glb = Glb({"Box": (None, (0, 0, 0)), "Opening": ("Box", (0, 0, 0)), "Back": ("Box", (0, 0, .3))})
    glb.mesh(vertices, submeshes)
    glb.save("crack.glb")


def ruins():
    """A floor, and a ring of broken pillars that leaves room for the crack's box."""
    lines = ["# Made by make.py.", "vn -1 0 0", "vn 1 0 0", "vn 0 -1 0", "vn 0 1 0", "vn 0 0 -1", "vn 0 0 1"]

    def block(x, z, half, low, high):
        lines.extend(f"v {x + i * half:g} {y:g} {z + k * half:g}" for i in (-1, 1) for y in (low, high) for k in (-1, 1))
        faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        lines.extend("f " + " ".join(f"{n - 8}//{normal}" for n in face) for normal, face in enumerate(faces, 1))

    block(0, 0, 40, -1, 0)
    for x, z, height in [(-4, 3, 6), (4, 3, 6), (-4, 7, 2), (4, 7, 6), (-4, 11, 6), (4, 11, 3), (0, 9, 6), (8, 5, 1.5),
                         (-8, 5, 6), (8, 11, 6), (-8, 11, 6), (-12, 8, 6), (12, 8, 6)]:
        block(x, z, .65, 0, .5)
        block(x, z, .5, .5, height)
    (HERE / "ruins.obj").write_text("\n".join(lines) + "\n")


knight()
crack()
ruins()
