# The launcher reads this file for "jisel cc" and "jisel compile --resident". It lets a resident compiler do the work, and
# starts one if there is none. It returns only if a plain process has to do the work, or the rest of it; $resume may then
# have an option for that process.
#
# The classes Resident and ShellCaller are the other side. Descriptor 9 of a resident is a pipe that nothing is
# written to, so whoever reads it learns of the resident's end. These functions use the descriptors from 5 up.

# Whether the record names a living resident of this user. It sets $generation, $pid and $served.
is_running() {
  { read -r generation pid served <"$record"; } 2>/dev/null &&
    [ -O "/proc/$pid" ] && [ "/proc/$pid/fd/9" -ef "$home/$generation.alive" ]
}

# The resident must keep none of the build's descriptors open, and only bash can name those above 9.
start_resident() (
  flock 8 && ! is_running || exit
  case $(ls -ld "$home") in drwx------*) ;; *) exit ;; esac
  [ -z "$generation" ] || rm -f "$home/$generation.alive" "$home/$generation.requests"
  umask 077
  cd / && mkfifo "$home/$$.alive" "$home/$$.requests" && exec 9<>"$home/$$.alive" 7<>"$home/$$.requests" || exit
  set -f
  set -- setsid "$java" -Xmx1g -XX:+ExitOnOutOfMemoryError $flags ${sharing:+"$sharing"} $JISEL_JAVA_OPTS \
    -cp "$lib/jisel.jar" dev.jisel.cli.internal.Resident "$patience" "$lib" "$home/$$.requests" "$home/$$.alive" "$record"
  ! command -v bash || set -- bash -p -c \
    'for open in /proc/$$/fd/??*; do [ -L "$open" ] && open=${open##*/} && exec {open}>&-; done; exec "$@"' bash "$@"
  "$@" 3>&- 4>&- 5>&- 6>&- 8>&- &
  echo "$$ $! $wanted" >"$record.new" && mv -f "$record.new" "$record"
) 8<"$home" </dev/null >/dev/null 2>&1

# job SETUP PROGRAM ARGUMENTS...: runs a program, and reports its status. It runs in the background so that a
# signal is seen at once, and descriptor 5 brings the standard input there.
job() {
  if command -v -- "$2" >/dev/null; then
    (eval "$1"; shift; exec "$@") <&5 5<&- 6>&- 7>&- &
    running=$!
    wait $running 2>/dev/null
    status=$?
    running=
  else
    status=missing
  fi
  echo $status >>"$scratch/done"
  echo $status >&6
}

clean_up() {
  kill $watcher $running 2>/dev/null
  [ -z "$running" ] || wait $running 2>/dev/null
  exec 6>&-
  rm -rf "$scratch/request" "$scratch" 2>/dev/null
}

finish() {
  clean_up
  exit "$1"
}

ask_resident() {
  patience=${JISEL_RESIDENT:-60}
  case $patience in *[!0-9]* | 0* | ??????????*) return ;; esac
  [ -z "$JISEL_SAVE_IR" ] && [ -r /proc/self/status ] || return
  user= mask=
  while read -r name value rest && [ -z "$user" ]; do
    case $name in Umask:) mask=$value ;; Uid:) user=$value ;; esac
  done </proc/self/status
  home=${XDG_RUNTIME_DIR:-/tmp}/jisel-$user
  scratch=${TMPDIR:-/tmp}
  [ -n "$mask" ] && [ -z "${home%%/*}${scratch%%/*}${PWD%%/*}" ] || return
  [ -d "$home" ] || mkdir -m 700 "$home" 2>/dev/null
  [ -d "$home" ] && [ -O "$home" ] && [ ! -L "$home" ] || return

  # Each place of the jars has a resident of its own, which serves the commands that would start the same JVM.
  record=$lib
  while [ "$record" != "${record#*/}" ]; do record=${record%%/*}%${record#*/}; done
  record=$home/$record
  wanted="$java $chosen;"
  generation=
  is_running || { start_resident; is_running; } || return
  [ "$served" = "$wanted" ] && [ "/proc/$pid/root" -ef / ] && [ "/proc/$pid/ns/mnt" -ef /proc/self/ns/mnt ] || return

  scratch=$scratch/jisel-$$-$generation
  case $scratch in *[![:print:]]*) return ;; esac
  { command exec 5<&0; } 2>/dev/null && mkdir -m 700 "$scratch" 2>/dev/null || return
  watcher= running=
  for signal in HUP INT QUIT TERM PIPE; do
    trap 'clean_up; trap - '$signal'; kill -'$signal' $$' $signal
  done
  # Opening a pipe for both directions never waits. If the resident has just gone, that makes a file instead.
  if {
    : >"$scratch/done" && mkfifo "$scratch/steps" "$scratch/statuses" &&
      printf '%s\0' "folder=$PWD" "umask=$mask" "colors=$colors" "JISEL_CLANG=$JISEL_CLANG" "JISEL_FLAGS=$JISEL_FLAGS" '' \
        "$@" >"$scratch/request" &&
      command exec 7<>"$scratch/steps" 8<>"$home/$generation.alive" 9<"$home/$generation.alive" 8>&-
  } 2>/dev/null; then
    (read -r nothing <&9; echo gone >&7) 5<&- >/dev/null 2>&1 &
    watcher=$!
    exec 9<&- 6<>"$scratch/statuses"
    printf '%s\n' "$scratch" 1<>"$home/$generation.requests"
    declined=
    while [ -z "$declined" ] && read -r step <&7 && [ "$step" != gone ]; do
      . "$scratch/$step"
    done
    exec 5<&- 6>&- 7>&-
    # "compile" runs no program, so it has nothing to go on from.
    if [ "$1" = compile ]; then clean_up; else resume=-Djisel.resume=$scratch; fi
  else
    clean_up
  fi
  trap - HUP INT QUIT TERM PIPE
}
