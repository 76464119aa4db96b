// A small game that embeds the host. With `--game-walks`, it moves the pets itself.

using System.Runtime.InteropServices;
using System.Text.Json;
using System.Text.Json.Nodes;

// Seen from above: `#` is a wall, and `,` is reeds.
string[] map = [
    "........#...............",
    "........#...............",
    "........#.....,,,.......",
    "........,.....,,,.......",
    "........,.....,,,.......",
];
List<Mob> mobs = [];
List<Pose> poses = [];
int intentsTaken = 0;

string mirror = args.Contains("--game-walks") ? "game-walks" : "host-walks";
using var host = new Host(new { mirror, guests = new[] { "pets" }, cache = true });
SendTerrain();

Spawn("ana", "player", [2.5, 0, 1.5]);
Spawn("lurker", "creeper", [22.5, 0, 2.5]);
host.Apply(new { @do = "set", who = "ana", to = new { permissions = new[] { "petwright.pet.*" } } });
host.Call("pets", "select", new { player = "ana", pet = "creeper" });
Mob ana = mobs[0];
ana.Goal = new Goal(20.5, 3.5, Speed: 4, Within: 0.1, Intent: null);

for (int step = 1; step <= 240; step++)
{
    Walk();
    if (step % 80 == 0) LightFuses();
    host.Tick(poses);
    while (host.NextEvent() is { } happened) Follow(happened);
    foreach (Pose pose in poses)
    {
        if (mobs.Find(mob => mob.Pose.Entity == pose.Entity) is { } moved) moved.Pose = pose;
    }
}
foreach (Mob mob in mobs) Console.WriteLine($"{mob.Id} ({mob.Kind}) ends at {mob.Pose.X:F1} {mob.Pose.Z:F1}");
Console.WriteLine($"the game took {intentsTaken} intents");

string BlockAt(int x, int y, int z) => (map.ElementAtOrDefault(z)?.ElementAtOrDefault(x), y) switch
{
    (_, < 0) => "grass",
    (null or '\0' or '#', _) => "wall",
    (',', 0) => "reeds",
    _ => "air",
};

void SendTerrain()
{
    List<string> palette = ["air", "grass", "wall", "reeds"];
    var runs = from y in Enumerable.Range(-1, 5)
               from z in Enumerable.Range(-1, 7)
               from x in Enumerable.Range(-1, 26)
               select new[] { 1, palette.IndexOf(BlockAt(x, y, z)) };
    host.Apply(new { @do = "declare", blocks = new { reeds = "open" } });
    host.Apply(new { @do = "terrain", at = new[] { -1, -1, -1 }, to = new[] { 24, 3, 5 }, palette, runs });
}

void Spawn(string id, string kind, double[] at)
{
    host.Apply(new { @do = "spawn", id, kind, at });
    Add(id, kind, at);
}

void Add(string id, string kind, double[] at)
{
    // It may have been removed again since the event.
    if (host.Entity(id) is { } entity) mobs.Add(new Mob(id, kind) { Pose = new Pose(entity, at[0], at[1], at[2], 0) });
}

bool TryStep(Mob mob, double dx, double dz)
{
    Pose next = mob.Pose with { X = mob.Pose.X + dx, Z = mob.Pose.Z + dz };
    if (BlockAt((int)Math.Floor(next.X), (int)Math.Floor(next.Y), (int)Math.Floor(next.Z)) == "wall") return false;
    mob.Pose = next;
    return true;
}

// The game's own steering, which sidesteps walls.
void Walk()
{
    List<object> arrivals = [];
    poses.Clear();
    foreach (Mob mob in mobs)
    {
        if (mob.Goal is not { } goal) continue;
        double dx = goal.X - mob.Pose.X, dz = goal.Z - mob.Pose.Z;
        double stride = goal.Speed / 20, share = Math.Min(stride / double.Hypot(dx, dz), 1);
        bool hasMoved = TryStep(mob, dx * share, dz * share) || TryStep(mob, 0, stride);
        bool isThere = double.Hypot(dx, dz) <= goal.Within;
        poses.Add(mob.Pose);
        if (hasMoved && !isThere) continue;
        mob.Goal = null;
        if (goal.Intent is { } intent) arrivals.Add(new { @do = "arrive", who = mob.Id, intent, blocked = !isThere });
    }
    host.ReportPoses(CollectionsMarshal.AsSpan(poses));
    foreach (object arrival in arrivals) host.Apply(arrival);
}

// The game's own rule: a creeper beside Ana blows up, unless a guard refuses.
void LightFuses()
{
    foreach (Mob mob in mobs)
    {
        if (mob.Kind != "creeper" || double.Hypot(mob.Pose.X - ana.Pose.X, mob.Pose.Z - ana.Pose.Z) >= 3) continue;
        bool allowed = host.Apply(new { @do = "attempt", what = "explode", who = mob.Id });
        Console.WriteLine($"{mob.Id} {(allowed ? "explodes" : "may not explode")}");
        if (allowed) host.Apply(new { @do = "remove", who = mob.Id });
    }
}

void Follow(JsonNode happened)
{
    double[]? Point(string key) => happened[key].Deserialize<double[]>();
    string id = happened["id"]?.ToString() ?? "";
    switch ((string?)happened["event"], mobs.Find(mob => mob.Id == id))
    {
        case ("spawn", null):
            Add(id, (string)happened["kind"]!, Point("at")!);
            break;
        case ("remove", { } mob):
            mobs.Remove(mob);
            break;
        case ("update", { } mob) when Point("at") is [var x, var y, var z]:
            mob.Pose = mob.Pose with { X = x, Y = y, Z = z };
            break;
        case ("intent", { } mob) when Point("to") is [var x, _, var z]:
            double speed = (double)happened["speed"]!, within = (double)happened["within"]!;
            mob.Goal = new Goal(x, z, speed, within, (ulong)happened["intent"]!);
            intentsTaken++;
            break;
        case ("intent", { } mob):
            mob.Goal = null;
            break;
    }
}

/// <summary>Where something is walking to, with the number of the host's intent if that is why.</summary>
record Goal(double X, double Z, double Speed, double Within, ulong? Intent);

sealed class Mob(string id, string kind)
{
    public string Id => id;
    public string Kind => kind;
    public Pose Pose { get; set; }
    public Goal? Goal { get; set; }
}
