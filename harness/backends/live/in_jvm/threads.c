/* The workload's native threads, which attach to the JVM. */
#include "jni_calls.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_BYTES = 1024 * 1024 };

static jni_table *java_vm;

static _Noreturn void give_up(const char *problem) {
  fprintf(stderr, "a native thread cannot run: %s\n", problem);
  _Exit(EXIT_FAILURE);
}

static void *run_attached(void *unused) {
  jni_table *env = NULL;
  if (((int (*)(void *, jni_table **, void *))(*java_vm)[VM_ATTACH_AS_DAEMON])(java_vm, &env, NULL))
    give_up("the JVM does not let it attach");
  bool has_run = call_workload(env, "runAttached");
  call_vm(java_vm, VM_DETACH);
  if (!has_run) give_up("the workload threw an exception");
  return unused;
}

int JNI_OnLoad(jni_table *vm, void *reserved) {
  (void)reserved;
  java_vm = vm;
  return JNI_VERSION_1_8;
}

void Java_Workload_00024NativeThreads_start(void *env, void *caller) {
  (void)env, (void)caller;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  int failure = pthread_create(&thread, &attributes, run_attached, NULL);
  pthread_attr_destroy(&attributes);
  if (failure) give_up(strerror(failure));
}
