namespace Server;

public static partial class Core
{
    public static string BaseDirectory { get; set; } = "";
}

public sealed class ServerSettings
{
    public SortedDictionary<string, string> Settings { get; } = [];
}

public static partial class ServerConfiguration
{
    private static readonly ServerSettings All = new();

    public static SortedDictionary<string, string> Settings => All.Settings;

    public static string? GetSetting(string key, string? defaultValue) =>
        Settings.TryGetValue(key, out var value) ? value : defaultValue;
}

public static partial class EventSink
{
    public static event Action? ServerStarted;

    public static void InvokeServerStarted() => ServerStarted?.Invoke();
}

public static class Timer
{
    private static Action? repeating, once;

    public static void DelayCall(TimeSpan delay, TimeSpan interval, Action callback) => repeating += callback;

    public static void DelayCall(TimeSpan delay, Action callback) => once += callback;

    public static void RunAll()
    {
        (var due, once) = (repeating + once, null);
        due?.Invoke();
    }
}

public delegate void CommandEventHandler(CommandEventArgs e);

public sealed record CommandEventArgs(Mobile Mobile, string Argument)
{
    public string GetString(int index) => Argument;
}

public sealed record CommandEntry(AccessLevel AccessLevel, CommandEventHandler Handler);

public static class CommandSystem
{
    public static string Prefix => "[";

    public static Dictionary<string, CommandEntry> Entries { get; } = [];

    public static void Register(string command, AccessLevel access, CommandEventHandler handler) =>
        Entries.Add(command, new CommandEntry(access, handler));
}

[AttributeUsage(AttributeTargets.Method)]
public sealed class UsageAttribute : Attribute
{
    public UsageAttribute(string text) => Text = text;

    public string Text { get; }
}

[AttributeUsage(AttributeTargets.Method)]
public sealed class DescriptionAttribute(string text) : Attribute
{
    public string Text => text;
}
