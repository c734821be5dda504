# Reads which process groups are the audit's. When stdin ends, the auditor has died: ends those
# groups and the daemons that left them, and removes the scratch folder, which is $1.
scratch=${1:?}
PATH=/usr/bin:/bin:$PATH
groups=
while read -r verb group; do
  others=
  for known in $groups; do
    [ "$known" = "$group" ] || others="$others $known"
  done
  groups=$others
  [ "$verb" = add ] && groups="$groups $group"
done

for group in $groups; do
  kill -s KILL -- "-$group"
done
# A daemon may fork while it is being ended.
for round in 1 2 3; do
  for found in $(grep -lF "HOME=$scratch/" /proc/[0-9]*/environ); do
    found=${found#/proc/}
    kill -s KILL "${found%/environ}"
  done
done
chmod -R u+rwx "$scratch"
rm -rf "$scratch"
