// The three projects under StandIn stand in for a ModernUO server, so that the plug-in can be compiled and tested
// without one. They have the names that the plug-in uses, and the least behaviour that its tests need. None of it is
// the server's code.

namespace Server.Logging;

public interface ILogger
{
    void Information(string message, params object[] args);

    void Warning(string message, params object[] args);
}

public static class LogFactory
{
    public static bool IsBroken { get; set; }

    public static ILogger GetLogger(Type declaringType) =>
        IsBroken ? throw new MissingMethodException() : new ConsoleLogger();

    private sealed class ConsoleLogger : ILogger
    {
        public void Information(string message, params object[] args) =>
            Console.WriteLine(message.Replace("{Text:l}", $"{args[0]}", StringComparison.Ordinal));

        public void Warning(string message, params object[] args) => Information(message, args);
    }
}
