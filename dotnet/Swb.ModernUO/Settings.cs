using System.Globalization;
using System.Reflection;
using Server;

namespace Swb.ModernUO;

/// <summary>Whose routes the creatures follow.</summary>
internal enum Mode
{
    /// <summary>The server's.</summary>
    Off,
    /// <summary>The server's, with ours worked out beside them and compared.</summary>
    Trial,
    /// <summary>Ours.</summary>
    On,
}

/// <summary>
/// The plug-in's entries in modernuo.json. They are only read, so the file stays as the owner left it.
/// </summary>
internal sealed class Settings(Func<string, string?> read)
{
    private const StringComparison AnyCase = StringComparison.OrdinalIgnoreCase;

    /// <summary>Reads the server's settings in any letter case, and warns of those that only look like ours.</summary>
    public static Settings Load()
    {
        // The server gives a setting by its exact name, and has no public list of them.
        var fields = typeof(ServerConfiguration).GetFields(BindingFlags.NonPublic | BindingFlags.Static);
        var all = fields.Select(field => field.GetValue(null)).OfType<ServerSettings>().SelectMany(it => it.Settings);
        var unread = all.Where(entry => entry.Key.Trim().StartsWith("swb", AnyCase)).ToList();
        List<string> names = [];
        var settings = new Settings(name =>
        {
            names.Add(name);
            bool IsIt(KeyValuePair<string, string> entry) => entry.Key.Trim().Equals(name, AnyCase);
            var value = ServerConfiguration.GetSetting(name, unread.Find(IsIt).Value);
            unread.RemoveAll(IsIt);
            return value;
        });
        foreach (var (key, _) in unread)
        {
            Log.Warning(
                $"Configuration/modernuo.json has \"{key}\", which is not a setting and has no effect. " +
                $"The settings are {string.Join(", ", names)}.");
        }

        return settings;
    }

    public Mode Mode { get; set; } = Read(read, "swb.mode", ParseMode, "on, trial or off", Mode.On, ifWrong: Mode.Off);

    /// <summary>The farthest goal that is searched for. The default is the server's own.</summary>
    public int Range { get; } = Number(read, "swb.range", 38, 1, 65_535);

    /// <summary>
    /// How far a route may stray from the rectangle that has its start and its goal at the corners. The server's own
    /// search stays within 19 of their middle, so the default allows every route that it can find.
    /// </summary>
    public int MaxDetour { get; } = Number(read, "swb.maxDetour", 19, 0, 65_535);

    /// <summary>
    /// The most work for one search. The default is three floors of the largest area that the others allow.
    /// </summary>
    public int MaxExpansions { get; } = Number(read, "swb.maxExpansions", 20_000, 1, 16_000_000);

    public bool PartialRoutes { get; } = Switch(read, "swb.partialRoutes", false);

    public bool BakeAtBoot { get; } = Switch(read, "swb.bakeAtBoot", true);

    public static Mode? ParseMode(string text) => text.ToLowerInvariant() switch
    {
        "on" or "true" => Mode.On,
        "trial" => Mode.Trial,
        "off" or "false" => Mode.Off,
        _ => null,
    };

    public bool IsInRange(Position start, Position goal) =>
        Math.Max(Math.Abs((long)start.X - goal.X), Math.Abs((long)start.Y - goal.Y)) <= Range;

    public Request Limit(in Request request)
    {
        var (start, goal) = (request.Start, request.Goal);
        return request with
        {
            Budget = (uint)MaxExpansions,
            Bounds = new Area(
                Math.Min(start.X, goal.X) - MaxDetour,
                Math.Min(start.Y, goal.Y) - MaxDetour,
                Math.Max(start.X, goal.X) + MaxDetour,
                Math.Max(start.Y, goal.Y) + MaxDetour),
        };
    }

    public override string ToString() =>
        $"mode {Mode.ToString().ToLowerInvariant()}, range {Range}, detours up to {MaxDetour}, " +
        $"{MaxExpansions} expansions, {(PartialRoutes ? "" : "no ")}partial routes";

    private static int Number(Func<string, string?> read, string key, int usual, int least, int most)
    {
        int? Parse(string text) =>
            int.TryParse(text, CultureInfo.InvariantCulture, out var it) && it >= least && it <= most ? it : null;
        return Read(read, key, Parse, $"a whole number from {least} to {most}", usual, usual);
    }

    private static bool Switch(Func<string, string?> read, string key, bool usual) =>
        Read<bool>(read, key, text => bool.TryParse(text, out var value) ? value : null, "true or false", usual, usual);

    private static T Read<T>(
        Func<string, string?> read, string key, Func<string, T?> parse, string expected, T usual, T ifWrong)
        where T : struct
    {
        if (read(key) is not { } text)
        {
            return usual;
        }

        if (parse(text.Trim()) is { } value)
        {
            return value;
        }

        var used = $"{ifWrong}".ToLowerInvariant();
        Log.Warning($"{key} in Configuration/modernuo.json is \"{text}\", which is not {expected}. Using {used}.");
        return ifWrong;
    }
}
