using System;
using Microsoft.Build.Framework;

public class SetEnv : Microsoft.Build.Utilities.Task {
  [Required] public string Name { get; set; }
  [Required] public string Value { get; set; }
  [Required] public bool Prefix { get; set; }

  public override bool Execute() {
    Environment.SetEnvironmentVariable(Name, Value + (Prefix ? Environment.GetEnvironmentVariable(Name) : ""));
    return true;
  }
}
