# The tests and the smoke run on real Windows, against a share that the runner serves to itself.
name: Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: windows-latest
    timeout-minutes: 60
    env:
      CARGO_INCREMENTAL: "0"
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false

      - uses: actions/checkout@v4

      - name: Install Rust
        run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0

      - name: Test
        run: cargo test --locked --workspace

      - name: Share a folder and map a drive to it
        run: |
          $user = [Security.Principal.WindowsIdentity]::GetCurrent().Name
          foreach ($name in 'signed', 'encrypted') {
            $folder = New-Item -ItemType Directory (Join-Path $env:RUNNER_TEMP $name)
            Set-Content (Join-Path $folder Agreement.txt) 'The Seller shall sell.'
            New-SmbShare -Name $name -Path $folder -FullAccess $user -EncryptData ($name -eq 'encrypted')
          }
          net use S: \\localhost\signed /persistent:no

      - name: Smoke, on a mapped drive
        run: cargo xtask smoke S:\

      - name: Smoke, on an encrypted UNC path
        run: cargo xtask smoke \\localhost\encrypted

      - name: Smoke, read-only
        run: cargo xtask smoke \\localhost\signed --read-only
