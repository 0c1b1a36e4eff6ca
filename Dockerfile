# ltgrade with its sandbox, for a computer that does not run Linux. See docs/platforms.md.
FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-venv \
    && rm -rf /var/lib/apt/lists

# The `packages` that your course adds, as in --build-arg PACKAGES="pandas scikit-learn".
ARG PACKAGES=""
ENV PATH=/opt/ltgrade/bin:$PATH LANG=C.UTF-8
COPY . /root/source

# Without Landlock, student code runs as another user, from whom the answers must be hidden.
RUN python3 -m venv /opt/ltgrade \
    && pip install --no-cache-dir --constraint /root/source/constraints.txt /root/source $PACKAGES \
    && rm -rf /root/source /root/.npm \
    && cd /opt/ltgrade/lib/python3*/site-packages \
    && chmod go-rwx /root lt_reference autograder/builtin \
    && python -c "import matplotlib.pyplot"

# Nor may that user write anywhere but in its own folder. Docker makes /dev/shm and /dev/mqueue
# anew for each container, so they are closed as it starts, unless they are the host's.
RUN chmod o-w /tmp /var/tmp /run/lock \
    && printf '%s\n' '#!/bin/sh' \
        'grep -q "^shm /dev/shm " /proc/mounts && chmod -f o-w /dev/shm /dev/mqueue' \
        'exec ltgrade "$@"' >/opt/ltgrade/bin/start \
    && chmod +x /opt/ltgrade/bin/start

# Only root can pass through /root. So a course that is mounted here stays private, whatever
# permissions the mount shows.
WORKDIR /root/course
ENTRYPOINT ["start"]
