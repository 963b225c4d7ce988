/* The few calls of JNI that scn makes, so that it builds without a JDK's headers. A JavaVM and a
 * JNIEnv each point to a table of functions, whose indexes the JNI specification fixes. */
#ifndef SCN_LIVE_IN_JVM_JNI_CALLS_H
#define SCN_LIVE_IN_JVM_JNI_CALLS_H

#include <stdbool.h>
#include <stddef.h>

typedef void (*const *jni_table)(void);

enum { JNI_VERSION_1_8 = 0x00010008 };
enum { VM_DESTROY = 3, VM_DETACH = 5, VM_ATTACH_AS_DAEMON = 7 };
enum {
  ENV_FIND_CLASS = 6,
  ENV_GET_STATIC_METHOD_ID = 113,
  ENV_CALL_STATIC_VOID_METHOD = 141,
  ENV_EXCEPTION_CHECK = 228,
};

static inline void call_vm(jni_table *vm, size_t index) { ((int (*)(void *))(*vm)[index])(vm); }

/* Calls a static method of the workload that takes a String[]. False if an exception is pending. */
static inline bool call_workload(jni_table *env, const char *name) {
  void *workload = ((void *(*)(void *, const char *))(*env)[ENV_FIND_CLASS])(env, "Workload");
  if (!workload) return false;
  void *method = ((void *(*)(void *, void *, const char *, const char *))(
      *env)[ENV_GET_STATIC_METHOD_ID])(env, workload, name, "([Ljava/lang/String;)V");
  if (!method) return false;
  ((void (*)(void *, void *, void *, ...))(*env)[ENV_CALL_STATIC_VOID_METHOD])(env, workload,
                                                                               method, NULL);
  return !((unsigned char (*)(void *))(*env)[ENV_EXCEPTION_CHECK])(env);
}

#endif
