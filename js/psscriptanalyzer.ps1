# The psscriptanalyzer preset. Arguments: "check" or "fix", then the files.
$ErrorActionPreference = 'Stop'
$mode, $files = $args

if (-not (Get-Module -ListAvailable -Name PSScriptAnalyzer)) {
    [Console]::Error.WriteLine('PSScriptAnalyzer is not installed. In pwsh, run: Install-Module PSScriptAnalyzer')
    exit 2
}

$findings = foreach ($file in $files) {
    # -Path takes wildcards, so [id].ps1 would mean i.ps1.
    $literal = [WildcardPattern]::Escape([IO.Path]::GetFullPath($file))
    Invoke-ScriptAnalyzer -Path $literal -Fix:($mode -eq 'fix')
}

foreach ($finding in $findings) {
    '{0}:{1}: {2} {3}: {4}' -f $finding.ScriptPath, $finding.Line, $finding.Severity, $finding.RuleName, $finding.Message
}
exit [int][bool]$findings
