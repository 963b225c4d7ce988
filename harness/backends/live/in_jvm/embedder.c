/* Usage: scn-embedder LIBJVM OPTION...
 * Creates a JVM on the process's first thread, as the java launcher never does, and runs the
 * workload there. */
#include "jni_calls.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

struct vm_option {
  char *text;
  void *extra;
};

struct vm_arguments {
  int version, option_count;
  struct vm_option *options;
  unsigned char ignores_unknown;
};

int main(int count, char **words) {
  void *library = count > 2 ? dlopen(words[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
  int (*create_vm)(jni_table **, jni_table **, struct vm_arguments *) = NULL;
  if (library) *(void **)&create_vm = dlsym(library, "JNI_CreateJavaVM");
  if (!create_vm) {
    fprintf(stderr, "%s\n", count > 2 ? dlerror() : "usage: scn-embedder LIBJVM OPTION...");
    return EXIT_FAILURE;
  }
  struct vm_option options[count - 2];
  for (int i = 2; i < count; i++) options[i - 2] = (struct vm_option){words[i], NULL};
  jni_table *vm = NULL, *env = NULL;
  if (create_vm(&vm, &env, &(struct vm_arguments){JNI_VERSION_1_8, count - 2, options, false}))
    return EXIT_FAILURE;
  bool has_run = call_workload(env, "main");
  call_vm(vm, VM_DETACH); /* which prints an exception that is pending */
  call_vm(vm, VM_DESTROY);
  return has_run ? EXIT_SUCCESS : EXIT_FAILURE;
}
